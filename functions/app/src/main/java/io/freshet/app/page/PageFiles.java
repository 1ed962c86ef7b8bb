package io.freshet.app.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files that a browser asks for, made from the resources in {@code web}. The modules go out as
 * one script and one style sheet, because in Azure each request is a function's execution.
 */
public final class PageFiles {
  /** The graph library, which the build takes from its webjar. */
  public static final String LIBRARY = "d3.min.js";

  /** One of the page's files, all of which are text. */
  public record File(String mediaType, String text) {}

  private PageFiles() {}

  public static File index() {
    return new File("text/html", source("index.html"));
  }

  /** One of the files that the index names. */
  public static Optional<File> find(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "page.js" -> new File("text/javascript", Bundle.of("live.js", PageFiles::source));
          case "page.css" -> new File("text/css", style());
          case "icon.svg" -> new File("image/svg+xml", source(name));
          case LIBRARY -> new File("text/javascript", library());
          default -> null;
        });
  }

  static String style() {
    return Stream.of(
            "base.css", "frame.css", "diagram.css", "sheets.css", "charts.css", "phone.css")
        .map(PageFiles::source)
        .collect(Collectors.joining());
  }

  /** Gives D3 with its licence, which must go with every copy. */
  static String library() {
    return "/* D3\n" + resource("d3/LICENSE") + "*/\n" + resource("d3/" + LIBRARY);
  }

  static String source(String name) {
    return resource("web/" + name);
  }

  private static String resource(String path) {
    try (InputStream in = PageFiles.class.getResourceAsStream(path)) {
      if (in == null) {
        throw new IllegalStateException("The build has left out the page's " + path);
      }
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
