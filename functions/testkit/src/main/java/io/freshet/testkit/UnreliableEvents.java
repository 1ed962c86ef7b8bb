package io.freshet.testkit;

import io.freshet.core.model.common.Fields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Loses a tenth of the storage events, delays a tenth, repeats a tenth, and shuffles them all. */
public final class UnreliableEvents {
  private final Random random;
  private final List<Fields> heldBack = new ArrayList<>();

  public UnreliableEvents(Random random) {
    this.random = random;
  }

  /** Returns those that arrive now, with the ones that the last call held back. */
  public List<Fields> deliver(List<Fields> events) {
    List<Fields> batch = new ArrayList<>(heldBack);
    heldBack.clear();
    for (Fields event : events) {
      switch (random.nextInt(10)) {
        case 0 -> {}
        case 1 -> heldBack.add(event);
        case 2 -> List.of(batch, heldBack).forEach(list -> list.add(event));
        default -> batch.add(event);
      }
    }
    Collections.shuffle(batch, random);
    return batch;
  }
}
