package io.freshet.connector.azure.account;

import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.core.http.policy.HttpPipelineSyncPolicy;
import com.azure.core.util.Context;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Notices that the SDK sent one write more than once. The last answer then says nothing about the
 * earlier tries, any of which may have taken effect.
 */
public final class Tries {
  private static final String KEY = Tries.class.getName();

  private final AtomicInteger count = new AtomicInteger();

  /** Returns the context to pass to one SDK call. */
  public Context context() {
    return new Context(KEY, this);
  }

  public boolean repeated() {
    return count.get() > 1;
  }

  static HttpPipelinePolicy counter() {
    return new HttpPipelineSyncPolicy() {
      @Override
      protected void beforeSendingRequest(HttpPipelineCallContext call) {
        call.getData(KEY).ifPresent(tries -> ((Tries) tries).count.incrementAndGet());
      }
    };
  }
}
