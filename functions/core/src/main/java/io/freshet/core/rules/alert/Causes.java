package io.freshet.core.rules.alert;

import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.common.Words;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.lineage.Lineage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Collects root causes, so that each is one problem however many things it holds up. */
final class Causes {
  private static final int VIEWS_NAMED = 200;

  /** A problem that is still being added to. */
  static final class Cause {
    final Set<String> views = new TreeSet<>();
    final Set<String> gates = new TreeSet<>();
    final Problem.Kind kind;
    final String subject;
    private final String reason;
    private @Nullable String owner;

    private Cause(Problem.Kind kind, String subject, String reason) {
      this.kind = kind;
      this.subject = subject;
      this.reason = Words.storable(reason);
    }

    /** Sets the owner, unless the cause already has one. */
    Cause ownedBy(@Nullable String candidate) {
      owner = owner == null ? candidate : owner;
      return this;
    }

    void block(GateStatus status) {
      gates.add(status.gate().name());
      views.addAll(status.resolved().views());
      ownedBy(status.gate().owner());
    }

    void blockDownstream(Lineage lineage) {
      views.addAll(lineage.around(subject, Lineage.Direction.DOWNSTREAM, Integer.MAX_VALUE));
      views.remove(subject);
    }

    private Problem toProblem() {
      List<String> named = views.stream().limit(VIEWS_NAMED).toList();
      return new Problem(
          key(kind, subject),
          kind,
          subject,
          reason,
          owner,
          named,
          views.size(),
          List.copyOf(gates));
    }
  }

  private final Map<String, Cause> byKey = new HashMap<>();
  private final List<Cause> inOrder = new ArrayList<>();

  /** A source that is late and then unknown keeps its key, and so stays one incident. */
  private static String key(Problem.Kind kind, String subject) {
    Problem.Kind shared =
        kind == Problem.Kind.UNKNOWN_ASSET
            ? Problem.Kind.LATE_SOURCE
            : kind == Problem.Kind.UNREADABLE_PLATFORM ? Problem.Kind.UNREADABLE_LAKE : kind;
    return Words.wire(shared) + ":" + subject;
  }

  /** Finds or adds a cause. A cause that exists keeps its kind and its reason. */
  Cause of(Problem.Kind kind, String subject, String reason) {
    return byKey.computeIfAbsent(
        key(kind, subject),
        key -> {
          Cause cause = new Cause(kind, subject, reason);
          inOrder.add(cause);
          return cause;
        });
  }

  void addUnconfirmed(GateStatus status, String reason) {
    String name = status.gate().name();
    Cause cause = of(Problem.Kind.UNCONFIRMED_GATE, name, reason).ownedBy(status.gate().owner());
    cause.gates.add(name);
    cause.views.addAll(status.viewsBehind());
  }

  /** The causes so far, oldest first. */
  List<Cause> inOrder() {
    return Collections.unmodifiableList(inOrder);
  }

  Optional<Cause> find(Problem.Kind kind, String subject) {
    return Optional.ofNullable(byKey.get(key(kind, subject)));
  }

  Map<String, Problem> problems() {
    Map<String, Problem> problems = new TreeMap<>();
    byKey.forEach((key, cause) -> problems.put(key, cause.toProblem()));
    return problems;
  }
}
