package io.freshet.connector.lineage.dbt;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Rule;
import io.freshet.core.model.facts.DbtRelation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Turns a manifest's nodes into the relations that hold rows. Views and ephemeral models pass their
 * sources on.
 */
final class ProjectGraph {
  private static final int MOST_LINKS = 500_000;
  private static final int MOST_SOURCES = 5_000;

  private ProjectGraph() {}

  /** Each relation comes after those that it is built from. */
  static List<DbtRelation> relations(String manifest, Map<String, ManifestParser.Entry> entries) {
    Map<String, Set<String>> offered = new HashMap<>();
    Map<String, DbtRelation> byName = new LinkedHashMap<>();
    long links = 0;
    for (String id : inOrder(entries)) {
      ManifestParser.Entry entry = requireNonNull(entries.get(id));
      Set<String> sources = new TreeSet<>();
      parentsOf(entry).forEach(parent -> sources.addAll(requireNonNull(offered.get(parent))));
      links += sources.size();
      if (links > MOST_LINKS || sources.size() > MOST_SOURCES) {
        throw new FreshetException(
            "It is over the limit of 500,000 links, or of 5,000 sources for one model. Split the"
                + " project.");
      }
      offered.put(id, entry.holdsRows() ? Set.of(entry.name()) : sources);
      if (entry.holdsRows()) {
        byName.merge(
            Texts.fold(entry.name()),
            new DbtRelation(
                manifest,
                entry.name(),
                List.copyOf(sources),
                entry.defaults().maxAge(),
                entry.defaults().owner()),
            ProjectGraph::joined);
      }
    }
    return List.copyOf(byName.values());
  }

  /** A project can declare one table twice, or declare one of its own models as a source. */
  private static DbtRelation joined(DbtRelation a, DbtRelation b) {
    Rule.Defaults both =
        new Rule.Defaults(a.maxAge(), a.owner()).and(new Rule.Defaults(b.maxAge(), b.owner()));
    return new DbtRelation(
        a.manifest(),
        a.name(),
        Stream.concat(a.sources().stream(), b.sources().stream()).distinct().sorted().toList(),
        both.maxAge(),
        both.owner());
  }

  /** A model can also depend on a function or a metric, which holds no rows. */
  private static List<String> parentsOf(ManifestParser.Entry entry) {
    return entry.parents().stream()
        .filter(id -> ManifestParser.isRelation(id.split("\\.", 2)[0]))
        .distinct()
        .toList();
  }

  private static List<String> inOrder(Map<String, ManifestParser.Entry> entries) {
    Map<String, Integer> waiting = new HashMap<>();
    Map<String, List<String>> children = new HashMap<>();
    List<String> order = new ArrayList<>();
    entries.forEach(
        (id, entry) -> {
          List<String> parents = parentsOf(entry);
          for (String parent : parents) {
            if (!entries.containsKey(parent)) {
              throw new FreshetException(
                  "Its node %s depends on %s, which is missing or disabled. Write it again with dbt parse."
                      .formatted(Words.quote(id), Words.quote(parent)));
            }
            children.computeIfAbsent(parent, any -> new ArrayList<>()).add(id);
          }
          waiting.put(id, parents.size());
          if (parents.isEmpty()) {
            order.add(id);
          }
        });
    for (int done = 0; done < order.size(); done++) {
      for (String child : children.getOrDefault(order.get(done), List.of())) {
        if (waiting.merge(child, -1, Integer::sum) == 0) {
          order.add(child);
        }
      }
    }
    if (order.size() < entries.size()) {
      throw new FreshetException(
          "Its models depend on each other in a cycle. Run dbt compile, which names them.");
    }
    return order;
  }
}
