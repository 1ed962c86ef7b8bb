package io.freshet.core.model.calendar;

import java.time.LocalDate;
import java.util.List;
import java.util.Set;

/**
 * The dates that a calendar closes.
 *
 * @param regions ISO 3166 codes, in upper case, whose public holidays are among them
 */
public record Holidays(Set<LocalDate> dates, List<String> regions) {
  public static final Holidays NONE = new Holidays(Set.of(), List.of());

  public Holidays {
    dates = Set.copyOf(dates);
    regions = regions.stream().distinct().sorted().toList();
  }

  public boolean contains(LocalDate date) {
    return dates.contains(date)
        || regions.stream().anyMatch(region -> PublicHolidays.includes(region, date));
  }
}
