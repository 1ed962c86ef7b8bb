package io.freshet.app.api;

import io.freshet.core.model.common.FreshetException;

/** A refusal with its own status. Any other expected failure of a request is a 400. */
final class HttpProblem extends FreshetException {
  final int status;

  HttpProblem(int status, String detail) {
    super(detail);
    this.status = status;
  }
}
