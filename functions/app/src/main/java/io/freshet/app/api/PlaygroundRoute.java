package io.freshet.app.api;

import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Words;
import java.util.List;

/** Lets the page play with the demo's lake. No other host has this route. */
final class PlaygroundRoute {
  private PlaygroundRoute() {}

  static Route of(Playground playground) {
    return new Route(
        "POST",
        "demo",
        ApiKeys.Role.ADMIN,
        List.of(),
        request -> {
          Body body = Body.of(request);
          playground.play(
              Words.constant("move", body.text("move"), Playground.Move.class), body.text("id"));
          return Response.json(200, new Fields());
        });
  }

  /** Tells the page which buttons to show. */
  static Fields withMoves(Fields overview, Playground playground) {
    return overview.objects(
        "demo",
        playground.moves().entrySet(),
        asset ->
            new Fields()
                .text("id", asset.getKey())
                .texts("moves", asset.getValue().stream().map(Words::wire).toList()));
  }
}
