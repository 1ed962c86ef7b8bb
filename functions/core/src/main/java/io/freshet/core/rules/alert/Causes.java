package io.freshet.core.rules.alert;

import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.common.Words;
import java.util.ArrayList;
import java.util.Collections;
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

    /** The first owner offered stands. */
    Cause ownedBy(@Nullable String candidate) {
      owner = owner == null ? candidate : owner;
      return this;
    }
  }

  private final Map<String, Cause> byKey = new TreeMap<>();
  private final List<Cause> inOrder = new ArrayList<>();

  /** A source that is late and then unknown is still one cause. */
  static String key(Problem.Kind kind, String subject) {
    Problem.Kind shared =
        kind == Problem.Kind.UNKNOWN_ASSET
            ? Problem.Kind.LATE_SOURCE
            : kind == Problem.Kind.UNREADABLE_PLATFORM ? Problem.Kind.UNREADABLE_LAKE : kind;
    return Words.wire(shared) + ":" + subject;
  }

  /** Finds or adds a cause. The first reason given stands. */
  Cause of(Problem.Kind kind, String subject, String reason) {
    return byKey.computeIfAbsent(
        key(kind, subject),
        key -> {
          Cause cause = new Cause(kind, subject, reason);
          inOrder.add(cause);
          return cause;
        });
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
    byKey.forEach(
        (key, cause) ->
            problems.put(
                key,
                new Problem(
                    key,
                    cause.kind,
                    cause.subject,
                    cause.reason,
                    cause.owner,
                    cause.views.stream().limit(VIEWS_NAMED).toList(),
                    cause.views.size(),
                    List.copyOf(cause.gates))));
    return problems;
  }
}
