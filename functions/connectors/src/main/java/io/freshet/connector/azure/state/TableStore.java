package io.freshet.connector.azure.state;

import static com.azure.data.tables.models.TableEntityUpdateMode.REPLACE;
import static com.azure.data.tables.models.TableTransactionActionType.DELETE;
import static com.azure.data.tables.models.TableTransactionActionType.UPSERT_REPLACE;
import static io.freshet.connector.azure.account.Answer.unless;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.http.rest.Response;
import com.azure.core.util.Context;
import com.azure.data.tables.TableClient;
import com.azure.data.tables.TableClientBuilder;
import com.azure.data.tables.models.ListEntitiesOptions;
import com.azure.data.tables.models.TableEntity;
import com.azure.data.tables.models.TableTransactionAction;
import com.azure.data.tables.models.TableTransactionActionType;
import io.freshet.connector.azure.account.Access;
import io.freshet.connector.azure.account.Answer;
import io.freshet.connector.azure.account.Failures;
import io.freshet.connector.azure.account.Service;
import io.freshet.connector.azure.account.Transport;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Lazy;
import io.freshet.core.port.StateStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Stores state in one Azure table, which the first write creates.
 *
 * <p>When only the answer to a conditional write is lost, the SDK's retry meets the row that the
 * first try wrote. That is reported as a lost race, and the caller's next read finds its own row.
 */
public final class TableStore implements StateStore {
  private static final String DEFAULT_TABLE = "freshet";
  private static final Pattern WITH_TABLE = Pattern.compile("(?i)(https://[^/]+)/([^/?]+)/?");
  private static final String GRANT = "the Storage Table Data Contributor role on the account";

  private static final String NO_TABLE = "TableNotFound";
  private static final String[] NO_ROW = {"ResourceNotFound", "EntityNotFound", NO_TABLE};

  private static final String NOT_A_PAGE = "Not Table Storage's JSON";
  private static final int MAX_PAGE = 1_000;

  /** The body is then read within each try, so a connection that breaks in it is tried again. */
  private static final Context WHOLE_BODY = new Context("azure-eagerly-read-response", true);

  private final Lazy<TableClient> table;

  private final Failures failures;
  private final String url;

  private TableStore(Access access, String name, HttpClient client) {
    HttpPipeline pipeline = Transport.jsonPipeline(access, client);
    this.table =
        new Lazy<>(
            () ->
                new TableClientBuilder()
                    .endpoint(access.endpoint())
                    .tableName(name)
                    .pipeline(pipeline)
                    .buildClient());
    this.failures = new Failures(access, GRANT, GRANT);
    this.url = access.endpoint() + "/" + name;
  }

  /**
   * Opens {@code https://ACCOUNT.table.core.windows.net[/TABLE]}, or the account of a connection
   * string, without a network call. The table is {@code freshet} unless the address names another.
   */
  public static StateStore open(String addressOrConnectionString, SignIn signIn) {
    return open(
        addressOrConnectionString,
        text -> Access.of(Service.TABLE, text, signIn),
        Transport.client());
  }

  static StateStore open(String text, Function<String, Access> access, HttpClient client) {
    Matcher named = WITH_TABLE.matcher(text.strip());
    if (!named.matches()) {
      return new TableStore(access.apply(text), DEFAULT_TABLE, client);
    }
    if (!named.group(2).matches("[A-Za-z][A-Za-z0-9]{2,62}")) {
      throw new FreshetException(
          "The state table's name is not valid. Use 3 to 63 letters and digits, starting with a"
              + " letter.");
    }
    if (named.group(2).equalsIgnoreCase("tables")) {
      throw new FreshetException(
          "The state table cannot be named 'tables', which Azure reserves. Choose another name.");
    }
    return new TableStore(access.apply(named.group(1)), named.group(2), client);
  }

  @Override
  public Optional<Row> get(String partition, String key) {
    return read(
        () ->
            Entities.toRow(
                table
                    .get()
                    .getEntityWithResponse(
                        Keys.encode(partition), Keys.encode(key), null, null, WHOLE_BODY)
                    .getValue()),
        NO_ROW);
  }

  @Override
  public List<Row> list(String partition, Range range) {
    return read(() -> query(partition, range), NO_TABLE).orElse(List.of());
  }

  /** Runs a read. The result is empty if the service answers with one of the codes. */
  private <T> Optional<T> read(Supplier<T> call, String... absent) {
    try {
      return unless(call, absent);
    } catch (RuntimeException e) {
      // A 200 that the SDK cannot parse is no busy service, and the parser's message quotes it.
      boolean unparsed = Answer.of(e).filter(answer -> answer.status() == 200).isPresent();
      throw failures.ofRead("read " + url, unparsed ? new IllegalStateException(NOT_A_PAGE) : e);
    }
  }

  private List<Row> query(String partition, Range range) {
    // An encoded key holds no quote, so it cannot escape the filter.
    String filter = "PartitionKey eq '" + Keys.encode(partition) + "'";
    if (!range.from().isEmpty()) {
      filter += " and RowKey ge '" + Keys.encode(range.from()) + "'";
    }
    if (range.until() != null) {
      filter += " and RowKey lt '" + Keys.encode(range.until()) + "'";
    }
    // "Top" only sets the size of a page, so the listing must stop itself at the limit.
    ListEntitiesOptions options =
        new ListEntitiesOptions()
            .setFilter(filter)
            .setTop(Math.max(1, Math.min(range.limit(), MAX_PAGE)));
    List<Row> rows = new ArrayList<>();
    for (PagedResponse<TableEntity> page :
        table.get().listEntities(options, null, WHOLE_BODY).iterableByPage()) {
      page.getValue().stream()
          .limit(range.limit() - rows.size())
          .map(Entities::toRow)
          .forEach(rows::add);
      if (rows.size() == range.limit() || page.getContinuationToken() == null) {
        return rows;
      }
    }
    // The SDK ends a listing at an answer that is no page, which must not pass for "no more rows".
    throw new IllegalStateException(NOT_A_PAGE);
  }

  @Override
  public Optional<String> putIf(String partition, String key, String value, @Nullable String tag) {
    TableEntity entity = Entities.of(partition, key, value);
    Optional<Response<Void>> written =
        tag == null ? insert(entity) : replace(Entities.expecting(entity, tag));
    return written.map(response -> response.getHeaders().get(HttpHeaderName.ETAG).getValue());
  }

  private Optional<Response<Void>> insert(TableEntity entity) {
    return write(
        context ->
            unless(
                () -> table.get().createEntityWithResponse(entity, null, context),
                "EntityAlreadyExists"));
  }

  private Optional<Response<Void>> replace(TableEntity entity) {
    return write(
        context ->
            unless(
                () -> table.get().updateEntityWithResponse(entity, REPLACE, true, null, context),
                "UpdateConditionNotSatisfied",
                "ResourceNotFound",
                "EntityNotFound",
                NO_TABLE));
  }

  @Override
  public void putAll(String partition, Map<String, String> values) {
    List<TableEntity> entities =
        values.entrySet().stream()
            .map(row -> Entities.of(partition, row.getKey(), row.getValue()))
            .toList();
    for (List<TableEntity> batch : Batches.of(entities)) {
      write(
          context ->
              batch.size() == 1
                  ? table.get().upsertEntityWithResponse(batch.get(0), REPLACE, null, context)
                  : submit(UPSERT_REPLACE, batch, context));
    }
  }

  @Override
  public boolean deleteIf(String partition, String key, String tag) {
    TableEntity entity = Entities.expecting(Entities.at(partition, key), tag);
    return write(
            context ->
                unless(
                    () -> table.get().deleteEntityWithResponse(entity, true, null, context),
                    "UpdateConditionNotSatisfied"))
        .isPresent();
  }

  @Override
  public void deleteAll(String partition, Collection<String> keys) {
    List<TableEntity> entities =
        keys.stream().distinct().map(key -> Entities.at(partition, key)).toList();
    for (List<TableEntity> batch : Batches.of(entities)) {
      // One absent row fails a whole transaction, so the rows are then deleted one by one.
      if (batch.size() == 1
          || write(context -> unless(() -> submit(DELETE, batch, context), NO_ROW)).isEmpty()) {
        for (TableEntity entity : batch) {
          write(context -> table.get().deleteEntityWithResponse(entity, false, null, context));
        }
      }
    }
  }

  private Response<?> submit(
      TableTransactionActionType type, List<TableEntity> batch, Context context) {
    return table
        .get()
        .submitTransactionWithResponse(
            batch.stream().map(entity -> new TableTransactionAction(type, entity)).toList(),
            null,
            context);
  }

  /** Runs a write, and if the table is missing, creates it and runs the write again. */
  private <T> T write(Function<Context, T> call) {
    return failures
        .writing("write to " + url, context -> unless(() -> call.apply(context), NO_TABLE))
        .orElseGet(
            () -> {
              failures.writing(
                  "create " + url,
                  context ->
                      unless(
                          () -> table.get().createTableWithResponse(null, context),
                          "TableAlreadyExists"));
              return failures.writing("write to " + url, call);
            });
  }
}
