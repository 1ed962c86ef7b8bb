package io.freshet.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.port.FileInfo;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.port.Ports;
import io.freshet.core.port.Sender;
import io.freshet.core.port.StateStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;

/** Ways to make a port misbehave. */
final class Bugs {
  interface Bug<T> {
    Object call(T real, String method, Object[] arguments, Supplier<Object> proceed);
  }

  private Bugs() {}

  /** Replaces a pattern in every file that is read. */
  static Ports misreading(Ports ports, String written, String read) {
    return lake(
        ports,
        (real, method, with, proceed) ->
            !method.equals("open")
                ? proceed.get()
                : real.open((String) with[0], 0)
                    .map(
                        file -> {
                          String text = new String(bytes(Optional.of(file)), UTF_8);
                          byte[] wrong = text.replaceAll(written, read).getBytes(UTF_8);
                          return new LakeFiles.Content(
                              file.info(), new ByteArrayInputStream(wrong));
                        }));
  }

  /** Replaces a pattern in every row that is stored on a condition. */
  static Ports misstoring(Ports ports, String meant, String stored) {
    return state(
        ports,
        (real, method, with, proceed) -> {
          if (method.equals("putIf")) {
            with[2] = with[2].toString().replaceAll(meant, stored);
          }
          return proceed.get();
        });
  }

  static Ports unconditional(Ports ports, String partitions) {
    return state(
        ports,
        (real, method, with, proceed) -> {
          if (method.equals("putIf") && with[0].toString().startsWith(partitions)) {
            with[3] =
                real.get((String) with[0], (String) with[1]).map(StateStore.Row::tag).orElse(null);
          }
          return proceed.get();
        });
  }

  static FileInfo untagged(FileInfo info) {
    return new FileInfo(info.size(), info.modified(), "");
  }

  static byte[] bytes(Optional<LakeFiles.Content> file) {
    try {
      return file.isPresent() ? file.get().bytes().readAllBytes() : new byte[0];
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Ports lake(Ports ports, Bug<LakeFiles> bug) {
    LakeFiles files = around(LakeFiles.class, ports.lakes().files("sales"), bug);
    return with(ports, name -> files, ports.state(), ports.sender());
  }

  static Ports state(Ports ports, Bug<StateStore> bug) {
    return with(ports, ports.lakes(), around(StateStore.class, ports.state(), bug), ports.sender());
  }

  static Ports with(Ports ports, OpenLakes lakes, StateStore state, Sender sender) {
    return with(ports, lakes, state, sender, ports.clock());
  }

  static Ports with(
      Ports ports, OpenLakes lakes, StateStore state, Sender sender, InstantSource clock) {
    return new Ports(
        lakes,
        ports.platforms(),
        ports.logs(),
        state,
        ports.queues(),
        sender,
        clock,
        ports.workers());
  }

  static <T> T around(Class<T> port, T real, Bug<T> bug) {
    return Proxies.of(
        port,
        (proxy, method, arguments) ->
            bug.call(
                real, method.getName(), arguments, () -> Proxies.call(real, method, arguments)));
  }
}
