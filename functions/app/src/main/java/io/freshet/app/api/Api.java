package io.freshet.app.api;

import io.freshet.app.api.ApiKeys.Role;
import io.freshet.app.api.body.DoctorBodies;
import io.freshet.app.metrics.Sample;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.ConflictException;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Words;
import io.freshet.core.service.doctor.Finding;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Routes a request, checks its key, and turns every failure into a problem document. */
public final class Api {
  /** Gives the running instance, which a host may replace when its config changes. */
  public interface Source {
    /** Throws a {@link FreshetException} if none can be started. */
    Freshet freshet();

    /** Runs the doctor's checks as this host's own identity. */
    List<Finding> examine();

    /** Why the newest config is not the one in use. */
    default List<String> configErrors() {
      return List.of();
    }

    /** This process's calls to storage so far, if its host counts them. */
    default List<Sample> storageCalls() {
      return List.of();
    }
  }

  private final Source source;
  private final ApiKeys keys;
  private final @Nullable Playground playground;
  private final List<Route> routes;

  public Api(Source source, ApiKeys keys) {
    this(source, keys, null);
  }

  public Api(Source source, ApiKeys keys, @Nullable Playground playground) {
    this.source = source;
    this.keys = keys;
    this.playground = playground;
    routes =
        Stream.of(reads(), writes(), Stream.ofNullable(playground).map(PlaygroundRoute::of))
            .flatMap(some -> some)
            .toList();
  }

  private Stream<Route> reads() {
    String[] feed = {"cursor", "kind", "type", "gate", "mode", "limit"};
    return Stream.of(
        get(
            "staleness",
            AssetRoutes::staleness,
            "status",
            "timeliness",
            "lake",
            "id",
            "limit",
            "after"),
        get(
            "lineage",
            AssetRoutes::lineage,
            "id",
            "direction",
            "depth",
            "format",
            "limit",
            "after"),
        get(
            "overview",
            (request, freshet) -> OverviewRoute.overview(request, freshet, playground),
            OverviewRoute.PARAMETERS),
        get("refresh-plan", AssetRoutes::refreshPlan, "id", "limit", "after"),
        get("advice", AssetRoutes::advice, "id", "limit", "after"),
        get("commits", AssetRoutes::commits, "id", "limit", "before"),
        get("history", HistoryRoute::history, "id", "at", "from", "to", "format", "limit", "after"),
        get("gates", GateRoutes::all, "date", "limit", "after"),
        new Route(
            "GET",
            "gates/{name}",
            null,
            List.of("date", "period", "until", "expires", "signature"),
            this::gate),
        get("gates/{name}/days", GateRoutes::days, "from", "to"),
        get("gates/{name}/explain", GateRoutes::explain, "date", "period"),
        get("mutes", MuteRoutes::list),
        new Route(
            "GET",
            "doctor",
            Role.ADMIN,
            List.of(),
            request -> Response.json(200, DoctorBodies.report(source.examine()))),
        new Route("GET", "ui", null, List.of(), PageRoutes::index),
        new Route("GET", "ui/{name}", null, List.of(), PageRoutes::file),
        new Route("GET", "openapi.json", null, List.of(), Documents::serve),
        new Route("GET", "config.schema.json", null, List.of(), Documents::serve),
        get("changes", ChangeRoutes::changes, feed),
        get("changes/{name}", ChangeRoutes::changes, feed),
        get("incidents", ChangeRoutes::incidents, "state", "owner", "limit", "after"),
        get("metrics", (request, freshet) -> MetricsRoute.metrics(freshet, source)),
        new Route(
            "GET", "health", Role.READ, List.of(), request -> HealthRoute.health(source, keys)));
  }

  private Stream<Route> writes() {
    return Stream.of(
        new Route("OPTIONS", "events", null, List.of(), ReportRoutes::allowEvents),
        write("POST", "events", Role.REPORT, ReportRoutes::events),
        write("POST", "reports/refresh", Role.REPORT, ReportRoutes::refresh),
        write("POST", "reports/load", Role.REPORT, ReportRoutes::load),
        write("PUT", "lineage", Role.REPORT, ReportRoutes::lineage),
        write("POST", "lineage", Role.REPORT, ReportRoutes::runEvents),
        write("POST", "gates/{name}/hold", Role.ADMIN, GateRoutes::control),
        write("POST", "gates/{name}/release", Role.ADMIN, GateRoutes::control),
        write("POST", "gates/{name}/force", Role.ADMIN, GateRoutes::control),
        write("POST", "gates/{name}/resignal", Role.ADMIN, GateRoutes::control),
        write("POST", "incidents/{name}/acknowledge", Role.ADMIN, ChangeRoutes::acknowledge),
        write("POST", "mutes", Role.ADMIN, MuteRoutes::add),
        write("DELETE", "mutes/{name}", Role.ADMIN, MuteRoutes::end));
  }

  /** A signed link stands in for the read key. */
  private Response gate(Request request) {
    if (!WaitLinks.isSigned(request)) {
      keys.require(Role.READ, request);
    }
    return GateRoutes.one(request, freshet());
  }

  private Route get(
      String pattern, BiFunction<Request, Freshet, Response> handler, String... parameters) {
    return new Route(
        "GET",
        pattern,
        Role.READ,
        List.of(parameters),
        request -> handler.apply(request, freshet()));
  }

  private Route write(
      String method, String pattern, Role role, BiFunction<Request, Freshet, Response> handler) {
    return new Route(
        method, pattern, role, List.of(), request -> handler.apply(request, freshet()));
  }

  /** A broken config gives 503 and not 400, because it is not the caller's fault. */
  private Freshet freshet() {
    try {
      return source.freshet();
    } catch (FreshetException e) {
      throw new HttpProblem(503, e.getMessage());
    }
  }

  List<Route> routes() {
    return routes;
  }

  /** Never throws. A bug's details go to {@code onBug}, and not to the caller. */
  public Response handle(Request request, Consumer<RuntimeException> onBug) {
    try {
      return route(request);
    } catch (HttpProblem e) {
      Response problem = Response.problem(e.status, e.getMessage());
      return e.status == 401
          ? problem.with("WWW-Authenticate", "ApiKey header=\"x-api-key\"")
          : problem;
    } catch (ConflictException e) {
      return Response.problem(409, e.getMessage());
    } catch (StorageException e) {
      return Response.problem(503, e.getMessage()).with("Retry-After", "30");
    } catch (FreshetException e) {
      return Response.problem(400, e.getMessage());
    } catch (RuntimeException e) {
      onBug.accept(e);
      return Response.problem(
          500, "Freshet failed unexpectedly. Its log has the details; please report them.");
    }
  }

  private Response route(Request request) {
    keys.requireSome();
    List<String> segments = Route.segments(request);
    List<Route> onPath = routes.stream().filter(route -> route.matches(segments)).toList();
    String method = request.method().equals("HEAD") ? "GET" : request.method();
    Route route =
        onPath.stream()
            .filter(candidate -> candidate.method().equals(method))
            .findFirst()
            .orElse(null);
    Role role = route == null ? Role.READ : route.role();
    if (role != null) {
      keys.require(role, request);
    }
    if (onPath.isEmpty()) {
      String known =
          routes.stream().map(Route::pattern).distinct().collect(Collectors.joining(", "));
      throw new HttpProblem(
          404,
          "There is no route %s. Under %s/ there are: %s."
              .formatted(Words.quote(request.path()), Route.PREFIX, known));
    }
    if (route == null) {
      String allowed = onPath.stream().map(Route::method).collect(Collectors.joining(", "));
      return Response.problem(405, "This route takes " + allowed + ".").with("Allow", allowed);
    }
    if (request.body().length() > Request.MAX_BODY) {
      return Response.tooLarge();
    }
    route.refuseMistypedParameters(request);
    return route.handler().apply(request);
  }
}
