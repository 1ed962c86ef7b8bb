package io.freshet.core.rules.gate;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A load that a marker signalled, and that was then taken out of its table.
 *
 * @param how words that complete "The load was"
 * @param stillLanded whether earlier loads of the window are left, and are enough
 * @param sureFrom only logs that are read after this instant prove that no view read the load in
 *     time. It is null for a RESTORE, which undoes a load whoever has read it.
 */
public record UndoneLoad(
    String source,
    String how,
    boolean stillLanded,
    @Nullable Instant sureFrom,
    @Nullable Instant landedAgainAt) {}
