package io.freshet.simulation;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The entries of {@code files} that a seed can draw. */
enum Drop {
  /** Many files for each date, in one folder. */
  RATES("rates/fx_{date:yyyyMMdd}*.csv"),
  /** One file for each date, in a folder of its own. */
  BUDGET("budget/{date}/all.csv"),
  /** A new name each time, with no date in it. */
  ORDERS("orders/part*"),
  /** One file that is written over. */
  STOCK("stock/latest.csv");

  private static final String ROOT = "Files/drop/";

  private final String template;

  Drop(String template) {
    this.template = template;
  }

  String id() {
    return "files." + key();
  }

  private String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  String yaml() {
    return "  " + key() + ": \"sales:" + ROOT + template + "\"\n";
  }

  String folder() {
    return ROOT + template.substring(0, template.indexOf('/'));
  }

  boolean isDated() {
    return template.contains("{date");
  }

  /** Where a supplier puts its file with some number for a date. */
  String path(LocalDate date, int number) {
    return ROOT
        + template
            .replace("{date:yyyyMMdd}", DateTimeFormatter.BASIC_ISO_DATE.format(date))
            .replace("{date}", date.toString())
            .replace("*", "_" + number);
  }
}
