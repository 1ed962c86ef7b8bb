package io.freshet.app.api;

import io.freshet.app.page.PageFiles;
import io.freshet.core.model.common.Words;

/** The routes that serve the web page. Its files hold no data, and so need no key. */
final class PageRoutes {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private PageRoutes() {}

  /** Redirects {@code ui/} to {@code ui}, because the page's relative links break after a slash. */
  static Response index(Request request) {
    return request.path().endsWith("/") ? Response.redirect("../ui") : serve(PageFiles.index());
  }

  static Response file(Request request) {
    String name = Route.segments(request).get(1);
    Response response =
        serve(
            PageFiles.find(name)
                .orElseThrow(
                    () -> new HttpProblem(404, "The page has no file " + Words.quote(name) + ".")));
    // Our own files are never cached, so that a deployment cannot mix two versions of them.
    return name.equals(PageFiles.LIBRARY)
        ? response.with("Cache-Control", "max-age=86400")
        : response;
  }

  private static Response serve(PageFiles.File file) {
    return Response.of(200, file.mediaType(), file.text())
        .with("Content-Security-Policy", POLICY)
        .with("Referrer-Policy", "no-referrer");
  }
}
