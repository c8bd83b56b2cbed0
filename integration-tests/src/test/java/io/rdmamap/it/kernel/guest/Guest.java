package io.rdmamap.it.kernel.guest;

import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.function.Executable;

/**
 * Changes the guest, and takes each change back in reverse order. A test method or {@code
 * BeforeEach} that takes a {@code Guest} parameter gets one that lasts for the test, and a {@code
 * BeforeAll} one that lasts for the class.
 *
 * <p>The guest starts with rxe0 on veth0 (192.0.2.1) and rxe1 on veth1 (192.0.2.2).
 */
public final class Guest implements AutoCloseable {
  private final Deque<Executable> undo = new ArrayDeque<>();
  private SimHca hca;

  Guest() {}

  /** Runs {@code rdma -j -d} with the given words, such as {@code "resource show cm_id"}. */
  public static JsonNode rdma(String words) {
    return ROOT.through("rdma", "-j", "-d")
        .run(Splitter.on(' ').splitToStream(words).toArray(String[]::new))
        .json();
  }

  /** Runs one shell script now, and the other when the test ends. */
  public void change(String script, String undoScript) {
    undo.push(() -> ROOT.sh(undoScript));
    ROOT.sh(script);
  }

  /** Adds a netdev and brings it up: {@code netdev("veth0.7", "link veth0 type vlan id 7")}. */
  public void netdev(String name, String arguments) {
    change(
        "ip link add name " + name + " " + arguments + "; ip link set " + name + " up",
        "[ ! -e /sys/class/net/" + name + " ] || ip link del " + name);
  }

  /** Adds an address such as {@code 198.51.100.1/24}. Its GID follows a moment later. */
  public void address(String netdev, String cidr) {
    String address = cidr + " dev " + netdev;
    change("ip addr add " + address, "ip addr del " + address + " || true");
  }

  /** Adds a Soft-RoCE device. */
  public void rxe(String name, String netdev) {
    change(
        "rdma link add " + name + " type rxe netdev " + netdev,
        "[ ! -e /sys/class/infiniband/" + name + " ] || rdma link del " + name);
  }

  /** Loads the pretend InfiniBand adapter, with module parameters such as {@code pma_caps=0}. */
  public SimHca simhca(String... parameters) {
    change("insmod /job/simhca.ko " + String.join(" ", parameters), unload("simhca"));
    hca = new SimHca(this);
    return hca;
  }

  /**
   * Loads the pretend Ethernet adapter with parameters such as {@code boards=1}, and adds rxe2 on
   * it.
   */
  public SimEth simeth(String... parameters) {
    change(
        "insmod /job/simeth.ko "
            + String.join(" ", parameters)
            + "; ip addr add 198.51.100.1/24 dev simeth0; ip link set simeth0 up",
        unload("simeth"));
    rxe(SimEth.PORT.device(), SimEth.NETDEV);
    return new SimEth();
  }

  private static String unload(String module) {
    return "[ ! -e /sys/module/" + module + " ] || rmmod " + module;
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void write(Path file, String text) {
    try {
      Files.writeString(file, text, StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds a network namespace, and returns root inside it, with its own {@code /sys}. */
  public Caller namespace(String name) {
    change("ip netns add " + name, "ip netns del " + name);
    return ROOT.through("ip", "netns", "exec", name);
  }

  /** Starts a program, which runs until {@link Caller#stop} or the end of the test. */
  public Process start(Caller caller, String... command) {
    try {
      Process process =
          caller
              .builder(command)
              .redirectErrorStream(true)
              .redirectOutput(Redirect.DISCARD)
              .start();
      undo.push(() -> Caller.stop(process));
      return process;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts an rping server that serves any number of clients, and waits until it listens. */
  public Process rpingServer(String address, int port) {
    Process server = start(ROOT, "rping", "-s", "-P", "-a", address, "-p", "" + port);
    await("rping to listen", () -> hasConnection(server, "LISTEN"));
    return server;
  }

  /** Starts an rping client that pings until it is stopped, and waits until it is connected. */
  public Process rpingClient(String address, int port) {
    Process client = start(ROOT, "rping", "-c", "-a", address, "-p", "" + port);
    await("rping to connect", () -> hasConnection(client, "CONNECT"));
    return client;
  }

  /** Connects to an rping server, pings it {@code count} times and disconnects. */
  public static void rping(String address, int port, int count) {
    ROOT.run("rping", "-c", "-a", address, "-p", "" + port, "-C", "" + count).text();
  }

  private static boolean hasConnection(Process process, String state) {
    if (!process.isAlive()) {
      throw new AssertionError("rping ended with status " + process.exitValue());
    }
    return rdma("resource show cm_id")
        .valueStream()
        .anyMatch(
            id ->
                id.path("pid").asLong() == process.pid()
                    && id.path("state").asText().equals(state));
  }

  @Override
  public void close() {
    // A process that is stuck in the driver cannot be stopped, nor the driver unloaded.
    if (hca != null && Files.exists(Path.of("/sys/module/simhca"))) {
      hca.release();
    }
    Assertions.assertAll("undoing the test's changes", undo);
  }
}
