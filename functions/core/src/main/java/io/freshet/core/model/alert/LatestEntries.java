package io.freshet.core.model.alert;

import java.util.Map;

/**
 * The feed's latest word on each subject.
 *
 * @param head the number of the newest batch
 */
public record LatestEntries(long head, Map<String, Entry> bySubject) {}
