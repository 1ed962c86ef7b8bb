package io.freshet.core.port;

import java.time.Instant;

/**
 * A file as storage describes it.
 *
 * @param tag changes whenever the file is written or replaced
 */
public record FileInfo(long size, Instant modified, String tag) {}
