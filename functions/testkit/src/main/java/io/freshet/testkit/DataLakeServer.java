package io.freshet.testkit;

import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.LakeAddress.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Predicate;

/**
 * A stand-in for ADLS Gen2 or OneLake, which Azurite lacks. It holds one lake in memory. Open that
 * with {@code Lakes.open(server.address(), server.connectionString(), signIn)}.
 *
 * <p>Paths here are relative to the lake. Signatures are not checked. OneLake's codes for a missing
 * workspace or item, and for a write that it forbids, are not documented and may differ.
 */
public final class DataLakeServer implements AutoCloseable {
  private static final String ROOT = "Sales.Lakehouse";

  private final PathTree tree = new PathTree();
  private final List<Fault> faults = new ArrayList<>();
  private final DataLakeApi api;
  private final LoopbackServer server;
  private final LakeAddress address;

  private DataLakeServer(Kind kind, String container) {
    tree.putFolder(ROOT);
    if (kind == Kind.ONE_LAKE) {
      tree.putFolder(full("Files"));
      tree.putFolder(full("Tables"));
    }
    api = new DataLakeApi(tree, container, kind == Kind.ONE_LAKE);
    server = new LoopbackServer(this::handle);
    address = new LakeAddress(kind, server.url() + "/account", "account", container, ROOT);
  }

  /**
   * Starts an account with the empty folder {@code Sales.Lakehouse} in the container {@code lake}.
   */
  public static DataLakeServer adls() {
    return new DataLakeServer(Kind.DATA_LAKE, "lake");
  }

  /** Starts a workspace, {@code Sales Team}, with the empty item {@code Sales.Lakehouse}. */
  public static DataLakeServer oneLake() {
    return new DataLakeServer(Kind.ONE_LAKE, "Sales Team");
  }

  public LakeAddress address() {
    return address;
  }

  public String connectionString() {
    return server.connectionString().replace("127.0.0.1", DataLakeApi.BLOB_HOST)
        + ";DfsEndpoint="
        + address.endpoint();
  }

  /** Writes or replaces a file, as another program would. */
  public synchronized void put(String path, byte[] content) {
    tree.putFile(full(path), content.clone());
  }

  /** Adds a file whose bytes are made on demand, from an offset. Too few break the connection. */
  public synchronized void put(String path, long size, LongFunction<InputStream> bytes) {
    tree.put(full(path), false, size, bytes);
  }

  public synchronized void putFolder(String path) {
    tree.putFolder(full(path));
  }

  /** Removes a file or an empty folder, as another program would. */
  public synchronized void remove(String path) {
    tree.remove(full(path));
  }

  public synchronized Optional<byte[]> read(String path) {
    Optional<PathTree.Node> file = tree.get(full(path)).filter(node -> !node.folder());
    try {
      return file.isEmpty()
          ? Optional.empty()
          : Optional.of(file.get().bytes().apply(0).readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes listings give pages of this size, each after an empty one that carries a token. */
  public synchronized void useSparsePages(int size) {
    api.useSparsePages(size);
  }

  /** Makes every listing that starts from a name come back empty, as OneLake's have. */
  public synchronized void listNothingFromAName() {
    api.listNothingFromAName();
  }

  /** Answers matching requests with an error until {@link #heal}. An empty code sends none. */
  public void fail(Predicate<Request> which, int status, String code) {
    answer(which, Integer.MAX_VALUE, request -> Reply.error(request, status, code));
  }

  /** Carries out the next matching request, but answers it with a timeout, which clients retry. */
  public void loseNextAnswer(Predicate<Request> which) {
    answer(
        which,
        1,
        request -> {
          api.handle(request);
          return Reply.error(request, 500, "OperationTimedOut");
        });
  }

  /** Answers some matching requests in the service's place. Earlier calls take precedence. */
  public synchronized void answer(
      Predicate<Request> which, int times, Function<Request, Reply> reply) {
    faults.add(new Fault(which, times, reply));
  }

  /** Ends every injected failure. */
  public synchronized void heal() {
    faults.clear();
  }

  /** Oldest first. */
  public List<Request> requests() {
    return server.requests();
  }

  public void forgetRequests() {
    server.forgetRequests();
  }

  @Override
  public void close() {
    server.close();
  }

  private synchronized Reply handle(Request request) {
    for (int i = 0; i < faults.size(); i++) {
      Fault fault = faults.get(i);
      if (fault.times() > 0 && fault.which().test(request)) {
        faults.set(i, new Fault(fault.which(), fault.times() - 1, fault.reply()));
        return fault.reply().apply(request);
      }
    }
    return api.handle(request);
  }

  private static String full(String path) {
    return LakeAddress.join(ROOT, path);
  }

  private record Fault(Predicate<Request> which, int times, Function<Request, Reply> reply) {}
}
