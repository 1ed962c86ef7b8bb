package io.freshet.core.model.facts;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a source usually lands on one business date, learned from its past.
 *
 * @param basis a hash of the calendar and the deadline that this was worked out for
 * @param usualAt null when there is too little history to say
 * @param atRiskFrom when the source is so far past its usual time that it counts as at risk
 */
public record Expectation(
    String basis,
    Instant windowStart,
    Instant deadline,
    @Nullable Instant usualAt,
    @Nullable Instant atRiskFrom) {}
