package io.freshet.connector.yaml;

import java.util.List;
import java.util.stream.Stream;

/** The keys that each part of the config takes. A test compares the JSON Schema with them. */
final class Keys {
  private static final List<String> CALENDAR =
      List.of("timeZone", "dayStarts", "days", "holidays", "carryOver");

  static final List<String> TOP =
      withCalendar(
          "lakes",
          "platforms",
          "jobs",
          "fabricUrl",
          "views",
          "lineage",
          "rules",
          "gates",
          "notify",
          "retention",
          "publicUrl",
          "$schema");
  static final List<String> LAKE =
      List.of(
          "url",
          "aliases",
          "exclude",
          "connectionString",
          "pausedBetween",
          "refreshJobs",
          "trustEmptyRuns");
  static final List<String> LINEAGE = List.of("dbt", "lake");
  static final List<String> PLATFORM =
      List.of("type", "url", "databases", "catalogs", "exclude", "token", "pausedBetween");
  static final List<String> JOB = List.of("workspace", "item");
  static final List<String> VIEW = List.of("sources");
  static final List<String> RULE = withCalendar("match", "maxAge", "targetLag", "dueBy", "owner");
  static final List<String> GATE =
      withCalendar(
          "sources",
          "views",
          "marker",
          "publish",
          "deadline",
          "require",
          "optional",
          "quietFor",
          "acceptDeletes",
          "acceptEmptyWrites",
          "minRows",
          "partition",
          "confirmWithin",
          "maxResignals",
          "refresh",
          "shadow",
          "owner");
  static final List<String> PARTITION = List.of("column", "offset");
  static final List<String> RECEIVER = List.of("type", "url", "secret", "kinds", "owners");

  private Keys() {}

  private static List<String> withCalendar(String... keys) {
    return Stream.concat(Stream.of(keys), CALENDAR.stream()).toList();
  }
}
