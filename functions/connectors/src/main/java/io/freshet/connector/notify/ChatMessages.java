package io.freshet.connector.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.model.alert.ChangeType;
import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.alert.Incident;
import io.freshet.core.model.alert.Posted;
import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes change entries as a chat message, which counts those that do not fit. */
final class ChatMessages {
  /** Teams takes 28 KB, and has been seen to count a fifth more than it is sent. */
  private static final int MAX_BYTES = 19_000;

  private static final int CHANGES_SHOWN = 10;
  private static final int NAMES_SHOWN = 10;
  private static final int LINE_LENGTH = 1_000;

  private enum Style {
    BAD,
    GOOD,
    PLAIN,
    SMALL
  }

  private record Line(String text, Style style) {
    Line {
      text =
          text.length() > LINE_LENGTH
              ? text.substring(
                      0, text.offsetByCodePoints(0, text.codePointCount(0, LINE_LENGTH) - 1))
                  + "..."
              : text;
    }

    boolean isHeading() {
      return style == Style.BAD || style == Style.GOOD;
    }
  }

  private static final Set<ChangeType> GOOD_NEWS =
      EnumSet.of(
          ChangeType.GATE_READY,
          ChangeType.GATE_CONFIRMED,
          ChangeType.GATE_RELEASED,
          ChangeType.ASSET_FRESH,
          ChangeType.ASSET_ON_TIME,
          ChangeType.ASSET_NO_LONGER_AT_RISK,
          ChangeType.INCIDENT_ACKNOWLEDGED,
          ChangeType.INCIDENT_RESOLVED);

  private ChatMessages() {}

  /** An Adaptive Card for a Workflows webhook. A TextRun, unlike a TextBlock, is not Markdown. */
  static Fields teams(List<Posted> changes, String id, @Nullable String publicUrl) {
    return fitted(changes, id, lines -> teams(lines, link(changes, publicUrl)));
  }

  private static Fields teams(List<Line> lines, Optional<String> link) {
    Fields card =
        new Fields()
            .text("$schema", "http://adaptivecards.io/schemas/adaptive-card.json")
            .text("type", "AdaptiveCard")
            .text("version", "1.4")
            .objects("body", lines, ChatMessages::textBlock)
            .objects("actions", link.stream().toList(), ChatMessages::button);
    Fields attachment =
        new Fields()
            .text("contentType", "application/vnd.microsoft.card.adaptive")
            .object("content", card);
    return new Fields()
        .text("type", "message")
        .objects("attachments", List.of(attachment), each -> each);
  }

  private static Fields button(String url) {
    return new Fields()
        .text("type", "Action.OpenUrl")
        .text("title", "Open in Freshet")
        .text("url", url);
  }

  private static Fields textBlock(Line line) {
    return new Fields()
        .text("type", "RichTextBlock")
        .text("spacing", line.isHeading() ? "Large" : "Small")
        .objects("inlines", List.of(line), ChatMessages::textRun);
  }

  private static Fields textRun(Line line) {
    // Cards expand {{DATE(...)}} even in plain text, so no two opening braces may touch.
    Fields run =
        new Fields()
            .text("type", "TextRun")
            .text("text", line.text().replaceAll("\\{(?=\\{)", "{ "));
    return switch (line.style()) {
      case BAD -> run.text("weight", "Bolder").text("color", "Attention");
      case GOOD -> run.text("weight", "Bolder").text("color", "Good");
      case SMALL -> run.text("size", "Small").flag("isSubtle", true);
      case PLAIN -> run;
    };
  }

  static Fields slack(List<Posted> changes, String id, @Nullable String publicUrl) {
    return fitted(changes, id, lines -> slack(lines, link(changes, publicUrl)));
  }

  private static Fields slack(List<Line> lines, Optional<String> link) {
    String text =
        lines.stream()
            .map(line -> (line.isHeading() ? "\n" : "") + line.text())
            .collect(Collectors.joining("\n"))
            .strip();
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return new Fields()
        .text("text", escaped + link.map(url -> "\n" + url).orElse(""))
        .flag("mrkdwn", false);
  }

  /** Links to the page: to the message's subject if it has only one, and else to all problems. */
  private static Optional<String> link(List<Posted> changes, @Nullable String publicUrl) {
    Entry entry = changes.get(0).entry();
    Problem.Kind kind = entry.incident() == null ? null : entry.incident().problem().kind();
    String key =
        entry.day() != null || (kind != null && kind.isOfGate())
            ? "gate"
            : kind == Problem.Kind.UNREADABLE_LAKE || kind == Problem.Kind.UNREADABLE_PLATFORM
                ? "lake"
                : "id";
    boolean single =
        changes.stream().allMatch(change -> change.entry().about().equals(entry.about()));
    String view =
        single
            ? key
                + "="
                + URLEncoder.encode(entry.about(), UTF_8).replace("+", "%20")
                + periodOf(changes)
            : "problems=1";
    return Optional.ofNullable(publicUrl).map(url -> url + "/api/v1/ui#" + view);
  }

  /**
   * A message can be opened after its gate has moved on, so a link keeps to the period that it is
   * about.
   */
  private static String periodOf(List<Posted> changes) {
    List<String> periods =
        changes.stream()
            .flatMap(change -> Stream.ofNullable(change.entry().day()))
            .map(day -> day.period().id())
            .distinct()
            .toList();
    return periods.size() == 1 ? "&period=" + periods.get(0) : "";
  }

  private static Fields fitted(List<Posted> changes, String id, Function<List<Line>, Fields> form) {
    List<Integer> urgent = stillOpen(changes);
    List<Integer> ranked =
        Stream.concat(urgent.stream(), IntStream.range(0, changes.size()).boxed())
            .distinct()
            .toList();
    for (int shown = Math.min(CHANGES_SHOWN, changes.size()); ; shown--) {
      List<Line> lines = new ArrayList<>();
      ranked.stream()
          .limit(shown)
          .sorted()
          .forEach(i -> lines.addAll(lines(changes.get(i).entry())));
      if (shown < changes.size()) {
        String more = Words.count(changes.size() - shown, "more change");
        lines.add(
            shown < urgent.size()
                ? new Line(
                    "And "
                        + more
                        + ", with "
                        + Words.count(urgent.size() - shown, "open incident")
                        + ". GET /incidents lists those.",
                    Style.BAD)
                : new Line("And " + more + ". GET /changes lists them all.", Style.PLAIN));
      }
      lines.add(new Line("Freshet message " + id, Style.SMALL));
      Fields message = form.apply(lines);
      if (shown == 0 || message.toString().getBytes(UTF_8).length <= MAX_BYTES) {
        return message;
      }
    }
  }

  /**
   * The places of the incidents that open here and go no further, which other news must not crowd
   * out.
   */
  private static List<Integer> stillOpen(List<Posted> changes) {
    Map<String, Integer> last = new HashMap<>();
    IntStream.range(0, changes.size()).forEach(i -> last.put(changes.get(i).entry().subject(), i));
    return last.values().stream()
        .filter(i -> changes.get(i).entry().type() == ChangeType.INCIDENT_OPENED)
        .sorted()
        .toList();
  }

  private static List<Line> lines(Entry entry) {
    List<Line> lines =
        new ArrayList<>(
            List.of(
                new Line(entry.title(), GOOD_NEWS.contains(entry.type()) ? Style.GOOD : Style.BAD),
                new Line(entry.reason(), Style.PLAIN)));
    Incident incident = entry.incident();
    if (incident != null && entry.type() == ChangeType.INCIDENT_OPENED) {
      Problem problem = incident.problem();
      String verb =
          problem.kind() == Problem.Kind.LOW_VOLUME || problem.kind() == Problem.Kind.SCHEMA_CHANGED
              ? "It affects "
              : "It blocks ";
      names(verb, "gate", problem.gates(), problem.gates().size()).ifPresent(lines::add);
      names(verb, "view", problem.views(), problem.viewCount()).ifPresent(lines::add);
    }
    String footer =
        Stream.of(
                Times.wire(entry.time()),
                entry.owner() == null ? null : "owner " + entry.owner(),
                incident == null ? null : "incident " + incident.id())
            .filter(Objects::nonNull)
            .collect(Collectors.joining(", "));
    lines.add(new Line(footer, Style.SMALL));
    return lines;
  }

  private static Optional<Line> names(String verb, String noun, List<String> names, int count) {
    List<String> shown = new ArrayList<>();
    // Stop short of the line's limit, so that the count at its end is never cut off.
    for (int length = 0;
        shown.size() < Math.min(NAMES_SHOWN, names.size())
            && (length += names.get(shown.size()).length() + 2) < LINE_LENGTH - 100; ) {
      shown.add(names.get(shown.size()));
    }
    String rest = count > shown.size() ? " and " + (count - shown.size()) + " more" : "";
    String text = verb + Words.count(count, noun) + ": " + String.join(", ", shown) + rest;
    return count == 0 ? Optional.empty() : Optional.of(new Line(text + ".", Style.PLAIN));
  }
}
