package io.freshet.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import java.io.IOException;

/** Reads the HTTP API. Any status but 200 is a wrong answer. */
interface ApiClient {
  /** Takes a route or a whole link. */
  String get(String route) throws IOException, InterruptedException;

  default JsonNode json(String route) throws IOException, InterruptedException {
    return Json.parse(route, get(route));
  }
}
