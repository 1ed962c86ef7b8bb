package io.freshet.app.page;

import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Joins the page's modules into one script, so that no build step needs Node. It handles only named
 * imports and exported declarations, and the linter refuses the other forms.
 */
final class Bundle {
  private static final Pattern IMPORT =
      Pattern.compile("^import (\\{[^}]*}) from \"\\./([^\"]+)\";$", Pattern.MULTILINE);
  private static final Pattern EXPORT =
      Pattern.compile("^export ((?:async )?(?:function|class|const) (\\w+))", Pattern.MULTILINE);

  private final Set<String> added = new HashSet<>();
  private final StringBuilder script = new StringBuilder();
  private final UnaryOperator<String> sources;

  private Bundle(UnaryOperator<String> sources) {
    this.sources = sources;
  }

  /** {@code sources} gives a module's text by its file name. */
  static String of(String entry, UnaryOperator<String> sources) {
    Bundle bundle = new Bundle(sources);
    bundle.add(entry);
    return "{\nconst modules = {};\n" + bundle.script + "}\n";
  }

  private void add(String name) {
    if (!added.add(name)) {
      return;
    }
    String source = sources.apply(name);
    IMPORT.matcher(source).results().forEach(found -> add(found.group(2)));
    Matcher exports =
        EXPORT.matcher(IMPORT.matcher(source).replaceAll("const $1 = modules['$2'];"));
    String names = exports.results().map(found -> found.group(2)).collect(Collectors.joining(", "));
    script
        .append("modules['" + name + "'] = (() => {\n'use strict';\n")
        .append(exports.replaceAll("$1"))
        .append("return { " + names + " };\n})();\n");
  }
}
