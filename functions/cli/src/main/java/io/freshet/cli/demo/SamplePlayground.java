package io.freshet.cli.demo;

import io.freshet.app.api.Playground;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.ConflictException;
import io.freshet.core.model.common.Words;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes the commits that a visitor asks for on the demo's page. */
public final class SamplePlayground implements Playground {
  private static final String SCHEMA = "sales.dbo.";

  private final SampleLake lake;
  private final InstantSource clock;
  private final Runnable pass;

  /** {@code pass} has Freshet read the lake. */
  public SamplePlayground(SampleLake lake, InstantSource clock, Runnable pass) {
    this.lake = lake;
    this.clock = clock;
    this.pass = pass;
  }

  @Override
  public synchronized Map<String, List<Move>> moves() {
    Map<String, List<Move>> moves = new LinkedHashMap<>();
    SampleLake.NAMES.forEach(name -> moves.put(SCHEMA + name, movesOf(name)));
    return moves;
  }

  private List<Move> movesOf(String name) {
    if (SampleLake.isView(name)) {
      return List.of(Move.REFRESH);
    }
    return lake.canRollBack(name) ? List.of(Move.LAND, Move.ROLL_BACK) : List.of(Move.LAND);
  }

  @Override
  public synchronized void play(Move move, String id) {
    if (!moves().getOrDefault(id, List.of()).contains(move)) {
      throw new ConflictException(
          "The demo cannot do that to "
              + Words.quote(id)
              + ". It can load its tables, roll back a table's newest load, and refresh its"
              + " views.");
    }
    String name = AssetIds.name(id);
    switch (move) {
      case LAND -> lake.insert(name, clock.instant());
      case ROLL_BACK -> lake.rollBack(name, clock.instant());
      case REFRESH -> lake.refresh(name, clock.instant());
    }
    pass.run();
  }
}
