package io.freshet.core.model.facts;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a source usually lands on one business date, learned from its past.
 *
 * @param basis stands for the calendar and deadline that it was worked out under
 * @param usualAt null when there is too little history to say
 * @param atRiskFrom well past the usual time
 */
public record Expectation(
    String basis,
    Instant windowStart,
    Instant deadline,
    @Nullable Instant usualAt,
    @Nullable Instant atRiskFrom) {}
