package io.freshet.core.model.alert;

import java.util.Map;

/**
 * The newest entry of the feed on each subject.
 *
 * @param head the number of the newest batch
 */
public record LatestEntries(long head, Map<String, Entry> bySubject) {}
