package io.freshet.core.model.calendar;

import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;

/** Local hours that recur each day. They include their start, and can cross midnight. */
public record DailyHours(ZoneId zone, LocalTime from, LocalTime until) {
  public boolean hold(Instant instant) {
    LocalTime time = LocalTime.ofInstant(instant, zone);
    return from.isBefore(until)
        ? !time.isBefore(from) && time.isBefore(until)
        : !time.isBefore(from) || time.isBefore(until);
  }
}
