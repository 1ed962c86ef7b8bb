package io.freshet.core.model.config;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.TableLayout;
import java.util.List;

/**
 * Where and how a gate's marker is written.
 *
 * @param pathTemplate relative to the lake's root, with {@code {date}} or {@code {period}} in it
 */
public record MarkerConfig(LakeConfig lake, String pathTemplate, Publish publish) {
  /** How the file is made to appear. */
  public enum Publish {
    PUT,
    RENAME
  }

  private static final String FILES = "Files/";
  private static final String STAGING = "_freshet";
  private static final String IN_TABLES =
      "(?is).*(\\.Lakehouse[/\\\\]Tables([/\\\\].*)?|(?-i:[/\\\\]Tables)([/\\\\][^/\\\\]+)?)";

  public MarkerConfig {
    List<String> parts = List.of(pathTemplate.split("/", -1));
    String path = Words.quote(pathTemplate);
    if (parts.get(0).equalsIgnoreCase("Tables")
        || parts.contains("Tables")
        || lake.address().toString().matches(IN_TABLES)
        || parts.stream().anyMatch("_delta_log"::equalsIgnoreCase)) {
      throw new FreshetException(
          path
              + " in "
              + lake.name()
              + " is under Tables/ or in a _delta_log, where Freshet never writes."
              + " Put it under the lakehouse's Files/.");
    }
    if (parts.stream().anyMatch(part -> part.matches("\\.*|(?s).*[\\\\\\p{Cntrl}].*"))) {
      throw new FreshetException(
          path
              + " is not a plain path inside the lake. Write it like Files/ready/{date}.json,"
              + " without '..'.");
    }
    String plain = pathTemplate.replace("{date}", "").replace("{period}", "");
    if (plain.equals(pathTemplate) || plain.matches(".*[{}].*")) {
      throw new FreshetException(
          path
              + " must hold {date} or {period}, so that each period has its own file, and no"
              + " placeholder but those and {gate}.");
    }
    String files = lake.isWorkspace() ? TableLayout.lakehouseOf(pathTemplate) + "/" + FILES : FILES;
    if (lake.address().kind() == LakeAddress.Kind.ONE_LAKE
        && !filesFolder(pathTemplate).equals(files)) {
      String start = lake.isWorkspace() ? "NAME.Lakehouse/" + FILES : FILES;
      throw new FreshetException(
          path + " is outside Files/, where OneLake takes no files. Start it with " + start + ".");
    }
    if (publish == Publish.RENAME) {
      requireRenamable(lake, pathTemplate);
    }
  }

  private static void requireRenamable(LakeConfig lake, String template) {
    if (lake.address().kind() == LakeAddress.Kind.BLOB) {
      throw new FreshetException(
          "The lake "
              + lake.name()
              + " has a blob address, and the Blob API cannot rename."
              + " Use publish: put, or the lake's dfs address.");
    }
    if (!hasOwnFolder(template)) {
      throw new FreshetException(
          Words.quote(template)
              + " leaves nowhere outside its folder to stage the marker for publish: rename."
              + " Give it a folder of its own, such as Files/ready/{date}.json.");
    }
  }

  /** Whether the staging folder is outside the marker's. */
  public boolean hasOwnFolder() {
    return hasOwnFolder(pathTemplate);
  }

  private static boolean hasOwnFolder(String template) {
    String below = template.substring(filesFolder(template).length());
    return below.contains("/") && !below.startsWith(STAGING + "/");
  }

  private static String filesFolder(String template) {
    String files = LakeAddress.join(TableLayout.lakehouseOf(template), FILES);
    return template.startsWith(files) ? files : "";
  }

  public String path(Period period) {
    return pathTemplate
        .replace("{date}", period.date().toString())
        .replace("{period}", period.id());
  }

  /** A folder in the same lake that whoever watches the marker's folder does not see. */
  public String stagingFolder() {
    return filesFolder(pathTemplate) + STAGING + "/staging";
  }
}
