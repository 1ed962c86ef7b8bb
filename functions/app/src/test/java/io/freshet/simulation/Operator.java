package io.freshet.simulation;

import io.freshet.core.Freshet;
import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.ConflictException;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateRecord.Control;
import io.freshet.simulation.ControlLog.Answer;
import io.freshet.simulation.ControlLog.Request;
import io.freshet.simulation.Trace.Promise;
import java.time.LocalDate;
import java.util.List;

/** The person who holds, releases, forces, signals again and edits the config. */
final class Operator {

  private final World world;
  private final Dice dice;
  private final Cluster cluster;
  private final MarkerJudge markers;
  private final ControlLog acts;

  Operator(World world, Cluster cluster, MarkerJudge markers, ControlLog acts) {
    this.markers = markers;
    this.acts = acts;
    this.world = world;
    this.cluster = cluster;
    dice = world.dice;
  }

  /** Mostly asks for what makes sense, and sometimes for what must be refused. */
  void act() {
    Gate gate = dice.among(world.configs.current());
    int daysBack = dice.oneOf(0, 0, 1);
    boolean open =
        markers.hasAppeared(gate.markerPath(gate.dateAt(world.now()).minusDays(daysBack), 1));
    Control forGate = mayBeHeld(gate) ? Control.RELEASE : Control.HOLD;
    Control forDate = open ? Control.RESIGNAL : Control.FORCE;
    Control control =
        dice.chance(0.2) ? dice.oneOf(Control.values()) : dice.oneOf(forGate, forDate);
    ask(gate, control, control == Control.FORCE || control == Control.RESIGNAL ? daysBack : 0);
  }

  void releaseAll() {
    world.configs.current().stream()
        .filter(this::mayBeHeld)
        .forEach(gate -> ask(gate, Control.RELEASE, 0));
  }

  private boolean mayBeHeld(Gate gate) {
    return acts.mayBeHeld(gate, world.now(), world.now());
  }

  private void ask(Gate gate, Control control, int daysBack) {
    Request request = acts.begin(control, gate, world.now());
    cluster.invoke(
        "control",
        () -> control + " " + gate.name() + ", " + daysBack + " days back",
        freshet -> {
          send(freshet, request, daysBack);
          world.trace.count("control " + control + " " + request.answer);
          world.trace.note("operator", () -> control + " " + request.date + ": " + request.answer);
          world.trace.require(
              !(control == Control.RELEASE && request.answer == Answer.REFUSED)
                  || !acts.isSurelyHeld(gate, request.began, world.now()),
              Promise.CONTROL_IS_OBEYED,
              () -> gate.name() + " is held, but cannot be released.");
        },
        ending -> request.end(world.now()));
  }

  private void send(Freshet freshet, Request request, int daysBack) {
    Invocation invocation = (Invocation) world.scheduler.current().owner;
    GateConfig config = freshet.config().gate(request.gate).orElseThrow();
    LocalDate date = config.current(freshet.clock().instant()).date().minusDays(daysBack);
    request.date = date;
    try {
      freshet.writeMarkers().control(request.control, config, Period.of(date), "It is a drill.");
      request.answer = Answer.DONE;
    } catch (ConflictException e) {
      // A write that the client repeated can be refused because of its own first try.
      request.answer = invocation.troubled ? Answer.NONE : Answer.REFUSED;
    } catch (FreshetException e) {
      // The date can change between the request and its handling.
      if (e instanceof StorageException
          || config.current(freshet.clock().instant()).date().minusDays(daysBack).equals(date)) {
        throw e;
      }
    }
  }

  /** Edits the gates, unless no pass has followed the last edit yet. */
  void edit() {
    if (world.configs.isSeen()) {
      List<Gate> gates = world.configs.current().stream().map(gate -> gate.edited(dice)).toList();
      world.configs.deploy(gates, world.now());
      gates.forEach(
          gate -> world.trace.note("operator", () -> "deploys" + gate.yaml().stripTrailing()));
      world.trace.count("edits");
      cluster.redeploy();
    }
  }
}
