package io.freshet.connector.azure.account;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.policy.HttpPipelineSyncPolicy;

/**
 * Fails a call whose error is not JSON, as a denial or a proxy's page may be, before the SDK reads
 * it. For XML the SDK would throw a {@link LinkageError} because it ships without an XML parser.
 */
final class ForeignErrors extends HttpPipelineSyncPolicy {
  @Override
  protected HttpResponse afterReceivedResponse(
      HttpPipelineCallContext call, HttpResponse response) {
    String type = response.getHeaderValue(HttpHeaderName.CONTENT_TYPE);
    if (response.getStatusCode() >= 300 && type != null && !type.contains("json")) {
      response.close();
      throw new HttpResponseException("Unexpected status", response);
    }
    return response;
  }
}
