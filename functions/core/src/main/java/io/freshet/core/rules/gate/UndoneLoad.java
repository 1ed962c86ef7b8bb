package io.freshet.core.rules.gate;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A load that a marker signalled, and that was then taken out of its table.
 *
 * @param how the rest of a sentence about the load
 * @param stillLanded whether earlier loads of the window are left, and are enough
 * @param sureFrom logs that are read after this can show no view to have read it in time. Null for
 *     a RESTORE, which undoes a load whoever has read it.
 */
public record UndoneLoad(
    String source,
    String how,
    boolean stillLanded,
    @Nullable Instant sureFrom,
    @Nullable Instant landedAgainAt) {}
