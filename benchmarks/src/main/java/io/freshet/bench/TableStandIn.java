package io.freshet.bench;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.Fields;
import io.freshet.core.port.StateStore;
import io.freshet.testkit.LoopbackServer;
import io.freshet.testkit.Reply;
import io.freshet.testkit.Request;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Serves a state store through Table Storage's calls to get an entity and to query entities, laid
 * out as the page on stored state says. Azurite scans every row for each query, so on a large state
 * it would be Azurite that was timed. Any other call is refused.
 */
final class TableStandIn implements AutoCloseable {
  private static final int PAGE = 1_000;
  private static final int PIECE_LENGTH = 32_000;
  private static final String EMPTY_KEY = "!";
  private static final String TIMESTAMP = "2026-01-01T00:00:00.0000000Z";
  private static final HexFormat HEX = HexFormat.of();
  private static final Pattern UNSAFE = Pattern.compile("[^0-9A-Za-z.:_-]");
  private static final Pattern ESCAPE = Pattern.compile("~([0-9a-f]{4})");
  private static final Pattern QUERY = Pattern.compile("account/freshet(\\(\\))?");
  private static final Pattern ENTITY =
      Pattern.compile("account/freshet\\(PartitionKey='([^']*)', ?RowKey='([^']*)'\\)");
  private static final Pattern FILTER =
      Pattern.compile(
          "PartitionKey eq '([^']*)'(?: and RowKey ge '([^']*)')?(?: and RowKey lt '([^']*)')?");

  private final StateStore state;
  private final AtomicLong rows = new AtomicLong();
  private final LoopbackServer server;

  TableStandIn(StateStore state) {
    this.state = state;
    server = new LoopbackServer(this::answer);
  }

  String connectionString() {
    return server.connectionString();
  }

  int requests() {
    return server.requests().size();
  }

  long rowsServed() {
    return rows.get();
  }

  private Reply answer(Request request) {
    Matcher entity = ENTITY.matcher(request.path());
    Matcher filter = FILTER.matcher(request.query().getOrDefault("$filter", ""));
    if (!request.isWrite() && entity.matches()) {
      String partition = decode(entity.group(1));
      return state
          .get(partition, decode(entity.group(2)))
          .map(row -> Reply.json(200, entity(partition, row).toString()).with("ETag", tag(row)))
          .orElseGet(() -> Reply.error(request, 404, "ResourceNotFound"));
    }
    if (!request.isWrite() && QUERY.matcher(request.path()).matches() && filter.matches()) {
      return query(request, filter);
    }
    System.err.println("The stand-in for Table Storage does not serve " + request);
    return Reply.error(request, 400, "NotImplemented");
  }

  private Reply query(Request request, Matcher filter) {
    String partition = decode(filter.group(1));
    String from =
        request.query().getOrDefault("NextRowKey", requireNonNullElse(filter.group(2), EMPTY_KEY));
    String until = filter.group(3) == null ? null : decode(filter.group(3));
    int size = Math.min(PAGE, Integer.parseInt(request.query().getOrDefault("$top", "" + PAGE)));
    // One row more shows whether another page follows, and where it starts.
    List<StateStore.Row> found =
        state.list(partition, new StateStore.Range(decode(from), until, size + 1));
    List<StateStore.Row> page = found.subList(0, Math.min(size, found.size()));
    Reply reply =
        Reply.json(
            200, new Fields().objects("value", page, row -> entity(partition, row)).toString());
    return found.size() <= size
        ? reply
        : reply
            .with("x-ms-continuation-NextPartitionKey", filter.group(1))
            .with("x-ms-continuation-NextRowKey", encode(found.get(size).key()));
  }

  private Fields entity(String partition, StateStore.Row row) {
    rows.incrementAndGet();
    Fields entity =
        new Fields()
            .text("odata.etag", tag(row))
            .text("PartitionKey", encode(partition))
            .text("RowKey", encode(row.key()))
            .text("Timestamp", TIMESTAMP);
    String value = row.value();
    int start = 0;
    int piece = 0;
    do {
      int end = Math.min(start + PIECE_LENGTH, value.length());
      if (end < value.length() && Character.isHighSurrogate(value.charAt(end - 1))) {
        end--;
      }
      entity.text(piece == 0 ? "Value" : "Value" + piece, value.substring(start, end));
      piece++;
      start = end;
    } while (start < value.length());
    return entity;
  }

  private static String tag(StateStore.Row row) {
    return "W/\"" + row.tag() + "\"";
  }

  /** No key of a planned lake is long enough to be shortened. */
  private static String encode(String text) {
    return text.isEmpty()
        ? EMPTY_KEY
        : UNSAFE.matcher(text).replaceAll(found -> escape(found.group()));
  }

  private static String escape(String character) {
    StringBuilder escaped = new StringBuilder();
    character.chars().forEach(unit -> escaped.append('~').append(HEX.toHexDigits((char) unit)));
    return escaped.toString();
  }

  private static String decode(String key) {
    return key.equals(EMPTY_KEY)
        ? ""
        : ESCAPE
            .matcher(key)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        Character.toString(HexFormat.fromHexDigits(found.group(1)))));
  }

  @Override
  public void close() {
    server.close();
  }
}
