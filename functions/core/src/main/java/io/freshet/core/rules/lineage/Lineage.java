package io.freshet.core.rules.lineage;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.asset.AssetIndex;
import io.freshet.core.model.asset.Follows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** The graph of assets. No walk here recurses, since chains can be thousands of views long. */
public final class Lineage {
  /** Which way to walk from an asset. */
  public enum Direction {
    UPSTREAM,
    DOWNSTREAM,
    BOTH
  }

  private final Map<String, Node> nodes;
  private final Map<String, List<String>> readers = new HashMap<>();
  private final AssetIndex index;
  private final List<Node> order = new ArrayList<>();
  private final Map<String, Integer> ranks = new HashMap<>();
  private final Map<String, List<String>> cycles = new HashMap<>();
  private final boolean restsOnAllTables;

  Lineage(Map<String, Node> nodes, Map<String, String> aliases, boolean restsOnAllTables) {
    this.restsOnAllTables = restsOnAllTables;
    this.nodes = new LinkedHashMap<>(new TreeMap<>(nodes));
    index = new AssetIndex(nodes.keySet(), aliases);
    for (Node node : nodes.values()) {
      node.sources()
          .forEach(
              source -> readers.computeIfAbsent(source, id -> new ArrayList<>()).add(node.id()));
    }
    sortAndFindCycles();
  }

  /** Uses Kosaraju's algorithm, whose components are the cycles and come out sources first. */
  private void sortAndFindCycles() {
    Set<String> placed = new HashSet<>();
    for (String id : lastFinishedFirst()) {
      List<String> component =
          walk(id, member -> node(member).sources(), Integer.MAX_VALUE, placed).stream()
              .sorted()
              .toList();
      for (String member : component) {
        ranks.put(member, order.size());
        order.add(node(member));
        if (component.size() > 1 || node(member).sources().contains(member)) {
          cycles.put(member, component);
        }
      }
    }
  }

  private Deque<String> lastFinishedFirst() {
    Deque<String> finished = new ArrayDeque<>();
    Set<String> seen = new HashSet<>();
    Deque<Map.Entry<String, Iterator<String>>> path = new ArrayDeque<>();
    for (String start : new TreeSet<>(nodes.keySet()).descendingSet()) {
      if (seen.add(start)) {
        path.push(Map.entry(start, readersOf(start).iterator()));
      }
      while (!path.isEmpty()) {
        Iterator<String> rest = path.element().getValue();
        if (!rest.hasNext()) {
          finished.push(path.pop().getKey());
          continue;
        }
        String next = rest.next();
        if (seen.add(next)) {
          path.push(Map.entry(next, readersOf(next).iterator()));
        }
      }
    }
    return finished;
  }

  /** Returns the unseen assets within some steps of the start, and marks them as seen. */
  private static List<String> walk(
      String start, Function<String, List<String>> next, int depth, Set<String> seen) {
    List<String> reached = new ArrayList<>();
    List<String> level = seen.add(start) ? List.of(start) : List.of();
    for (long step = 0; step <= depth && !level.isEmpty(); step++) {
      reached.addAll(level);
      level = level.stream().flatMap(id -> next.apply(id).stream()).filter(seen::add).toList();
    }
    return reached;
  }

  public Node node(String id) {
    return requireNonNull(nodes.get(id), id);
  }

  /** The ids of all assets, sorted. */
  public Set<String> ids() {
    return Collections.unmodifiableSet(nodes.keySet());
  }

  public AssetIndex index() {
    return index;
  }

  /** Every node, after its sources unless they are in a cycle with it. */
  public List<Node> inOrder() {
    return Collections.unmodifiableList(order);
  }

  /** The nodes of some assets, in the order of {@link #inOrder()}. */
  public List<Node> inOrder(Collection<String> ids) {
    return ids.stream().map(ranks::get).filter(Objects::nonNull).sorted().map(order::get).toList();
  }

  /** The asset and all that is upstream of it, in order, less those seen. They become seen. */
  public List<Node> unseenUpstream(String id, Set<String> seen) {
    return inOrder(walk(id, member -> node(member).sources(), Integer.MAX_VALUE, seen));
  }

  /** The assets that are new, or stand otherwise than they did in an earlier graph. */
  public List<String> changedSince(Lineage earlier) {
    return order.stream()
        .filter(
            node ->
                !node.equals(earlier.nodes.get(node.id()))
                    || !cycleOf(node.id()).equals(earlier.cycleOf(node.id())))
        .map(Node::id)
        .toList();
  }

  /** Whether a source was matched by looking at tables of other names than its own. */
  public boolean restsOnAllTables() {
    return restsOnAllTables;
  }

  /** The members of the cycle that the asset is in, or none. */
  public List<String> cycleOf(String id) {
    return cycles.getOrDefault(id, List.of());
  }

  /** Whether anything is derived from the asset. */
  public boolean isSource(String id) {
    return readers.containsKey(id);
  }

  private List<String> readersOf(String id) {
    return readers.getOrDefault(id, List.of());
  }

  /** The assets that store this one's rows: itself or, for a plain view, the tables behind it. */
  public List<String> holders(String id) {
    if (!isQuery(id)) {
      return List.of(id);
    }
    return walkAll(id, member -> isQuery(member) ? node(member).sources() : List.of())
        .filter(member -> !isQuery(member))
        .toList();
  }

  /** The views whose refreshes read an asset's rows, directly or through plain views. */
  public List<String> refreshedFrom(String id) {
    return walkAll(
            id, member -> member.equals(id) || isQuery(member) ? readersOf(member) : List.of())
        .filter(member -> !member.equals(id) && node(member).follows() == Follows.REFRESH)
        .sorted()
        .toList();
  }

  private static Stream<String> walkAll(String start, Function<String, List<String>> next) {
    return walk(start, next, Integer.MAX_VALUE, new HashSet<>()).stream();
  }

  private boolean isQuery(String id) {
    return node(id).follows() == Follows.QUERY;
  }

  /** Some assets and all that lies upstream or downstream of them, in one walk. */
  public Set<String> reachedFrom(Collection<String> ids, Direction direction) {
    Set<String> seen = new HashSet<>();
    Function<String, List<String>> next =
        direction == Direction.UPSTREAM ? member -> node(member).sources() : this::readersOf;
    ids.stream().filter(nodes::containsKey).forEach(id -> walk(id, next, Integer.MAX_VALUE, seen));
    return seen;
  }

  /** The asset and those within some steps of it. */
  public Set<String> around(String id, Direction direction, int depth) {
    Set<String> ids = new TreeSet<>();
    if (direction != Direction.DOWNSTREAM) {
      ids.addAll(walk(id, member -> node(member).sources(), depth, new HashSet<>()));
    }
    if (direction != Direction.UPSTREAM) {
      ids.addAll(walk(id, this::readersOf, depth, new HashSet<>()));
    }
    return ids;
  }
}
