package io.freshet.core.rules.landing;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Effect;
import io.freshet.core.model.facts.FileChanges;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Plays random nights on a table of real rows, and compares the bound with a count of them. */
class RowLedgerTest {
  private static final int NIGHTS = 3_000;

  /** Each file's rows, as whether tonight wrote them. */
  private Map<Long, List<Boolean>> files;

  private List<Map<Long, List<Boolean>>> versions;
  private RowLedger ledger;
  private Random dice;
  private long nextFile;

  /**
   * Whether a rewrite has moved any of tonight's rows, after which a log no longer says where they
   * are.
   */
  private boolean moved;

  @Test
  void theBoundIsNeverBelowTheRowsAndIsExactUntilTheyAreRewritten() {
    int emptied = 0;
    for (int seed = 0; seed < NIGHTS; seed++) {
      dice = new Random(seed);
      files = new TreeMap<>(Map.of(nextFile++, Collections.nCopies(20, false)));
      versions = new ArrayList<>(List.of(Map.copyOf(files)));
      ledger = new RowLedger();
      moved = false;
      for (int step = 0; step < 8; step++) {
        long before = ledger.rows();
        step();
        long truth =
            files.values().stream().flatMap(List::stream).filter(tonight -> tonight).count();
        long all = files.values().stream().mapToLong(List::size).sum();
        assertThat(ledger.rows())
            .as("seed %d, step %d", seed, step)
            .isBetween(truth, moved ? all : truth);
        assertThat(ledger.newestLoad().isPresent())
            .as("seed %d, step %d", seed, step)
            .isEqualTo(ledger.rows() > 0);
        emptied += before > 0 && ledger.rows() == 0 ? 1 : 0;
      }
    }
    assertThat(emptied).isGreaterThan(NIGHTS / 10);
  }

  private void step() {
    List<Long> some = files.keySet().stream().filter(file -> dice.nextBoolean()).toList();
    int loaded = 1 + dice.nextInt(9);
    switch (dice.nextInt(6)) {
      case 0 -> write("WRITE", List.of(), false, loaded);
      case 1 -> write("WRITE", some, false, loaded);
      case 2 -> write("MERGE", some, true, loaded);
      case 3 -> write("DELETE", some, true, 0);
      case 4 -> write("DELETE", some, false, 0);
      default -> restore(dice.nextInt(versions.size()));
    }
    versions.add(Map.copyOf(files));
  }

  private void write(String operation, List<Long> removed, boolean copies, int loaded) {
    List<Boolean> rows = new ArrayList<>(Collections.nCopies(loaded, true));
    Map<Long, Long> earlier = new HashMap<>();
    for (long file : removed) {
      List<Boolean> old = files.remove(file);
      moved |= copies && old.contains(true);
      old.stream().filter(row -> copies && dice.nextInt(3) > 0).forEach(rows::add);
      earlier.put(file, 0L);
    }
    List<FileChanges.Added> added = new ArrayList<>();
    int half = rows.size() / 2;
    for (List<Boolean> part : List.of(rows.subList(0, half), rows.subList(half, rows.size()))) {
      added.add(new FileChanges.Added(nextFile, part.size(), 0, List.of()));
      files.put(nextFile++, List.copyOf(part));
    }
    // A file of copied rows beside a file of new ones cannot be told apart either.
    moved |= loaded > 0 && rows.size() > loaded;
    apply(
        operation,
        new Effect(
            (long) loaded, true, copies, false, false, 2, removed.size(), null, null, false, null),
        added,
        earlier);
  }

  private void restore(int version) {
    Map<Long, Long> earlier = new HashMap<>();
    files.keySet().forEach(file -> earlier.put(file, 0L));
    files = new TreeMap<>(versions.get(version));
    files.forEach((file, rows) -> earlier.put(file, (long) rows.size()));
    Long named = dice.nextBoolean() ? Long.valueOf(version) : null;
    apply(
        "RESTORE",
        new Effect(0L, true, true, false, false, 1, 1, named, null, false, null),
        List.of(),
        earlier);
  }

  private void apply(
      String operation, Effect effect, List<FileChanges.Added> added, Map<Long, Long> earlier) {
    long rows = added.stream().mapToLong(FileChanges.Added::rows).sum();
    Commit commit =
        new Commit(
            versions.size(),
            Instant.EPOCH,
            Commit.Kind.DATA,
            operation,
            true,
            true,
            false,
            rows,
            null,
            List.of(),
            null,
            false,
            null,
            effect,
            null);
    ledger.apply(
        Write.of(
            commit,
            new FileChanges(1, Instant.EPOCH, effect, rows, List.of(), added, true, earlier, null),
            null,
            1));
  }
}
