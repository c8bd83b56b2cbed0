package io.rdmamap.netlink;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.netlink.Wire.cmId;
import static io.rdmamap.netlink.Wire.cmIds;
import static io.rdmamap.netlink.Wire.done;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Iterables;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.linux.NativeAccess;
import io.rdmamap.netlink.internal.kernel.RunningKernel;
import io.rdmamap.netlink.internal.message.Conversation;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.netlink.internal.message.NetlinkUnavailableException;
import io.rdmamap.netlink.internal.nldev.Nldev;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;

class AvailabilityTest {
  private final ScriptedKernel kernel = new ScriptedKernel();

  private static String whyNot(RdmaHost host) {
    try (var netlink = RdmaNetlink.open(host)) {
      return assertThrows(NetlinkUnavailableException.class, netlink::connections).getMessage();
    }
  }

  private RdmaHost with(NetlinkSource source) {
    return kernel.host().toBuilder().source(NetlinkSource.class, source).build();
  }

  @Test
  void aHostWithNoDevicesOpensNoSocket(@TempDir Path empty) throws IOException {
    Files.createDirectories(empty.resolve("sys/class"));
    try (var netlink = RdmaNetlink.open(kernel.host().toBuilder().root(empty).build())) {
      assertThat(netlink.resources().totalsByOwner()).isEmpty();
      assertThat(netlink.resourceCounts().problems()).isEmpty();
    }
    assertThat(kernel.opened).isEqualTo(0);
  }

  @Test
  void eachCauseHasItsReason(@TempDir Path empty) {
    assertThat(whyNot(with(new RunningKernel("Mac OS X", kernel.root)))).contains("it needs Linux");
    assertThat(whyNot(with(new RunningKernel("Linux", empty)))).contains("ib_core is not loaded");
    assertThat(
            whyNot(
                with(
                    () -> {
                      throw new IOException("EMFILE");
                    })))
        .contains("cannot open a socket: EMFILE");
  }

  @Test
  void procShowsTheStackToAContainerWithNoSysfs(@TempDir Path root) throws IOException {
    Path table = Files.createDirectories(root.resolve("proc/net")).resolve("netlink");
    String others = "sk Eth Pid Groups\n0000000000000000 0   20         00000000 0\n";
    Files.writeString(table, others);
    assertThat(new RunningKernel("Linux", root).rdmaIsLoaded()).isFalse();
    Files.writeString(table, others + "0000000000000000 20  0          00000000 0\n");
    assertThat(new RunningKernel("Linux", root).rdmaIsLoaded()).isTrue();
  }

  @Test
  @EnabledForJreRange(maxVersion = 21)
  void withoutJnaTheAnswerIsClear() throws Exception {
    var withoutJna = new ArrayList<URL>();
    for (Class<?> each :
        List.of(
            getClass(), RunningKernel.class, NativeAccess.class, RdmaHost.class, Iterables.class)) {
      withoutJna.add(each.getProtectionDomain().getCodeSource().getLocation());
    }
    try (var loader =
        new URLClassLoader(withoutJna.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      var probe = loader.loadClass(Probe.class.getName()).getConstructor(Path.class);
      assertThat(((Callable<?>) probe.newInstance(kernel.root)).call().toString())
          .matches("UNSUPPORTED .*JNA is not usable.*com.sun.jna.*");
    }
  }

  /** Opens a live socket in whichever class loader loads it. */
  public record Probe(Path root) implements Callable<String> {
    @Override
    public String call() throws IOException {
      try (var socket = new RunningKernel("Linux", root).open()) {
        return "opened " + socket;
      } catch (NetlinkUnavailableException e) {
        return e.kind() + " " + e.getMessage();
      }
    }
  }

  @Test
  void aDeviceWithAnotherGuidIsNeverRead() {
    kernel.inSysfs("a0", 555);
    kernel.on(Nldev.CM_ID_GET, 0, cmIds(cmId(1, 8)), done(0));
    try (var netlink = RdmaNetlink.open(kernel.host())) {
      Listing<Connection> connections = netlink.connections();
      assertThat(connections).isEmpty();
      assertThat(connections.completeDevices()).containsExactly("a1");
      assertThat(getOnlyElement(connections.problems()).message()).contains("node GUID");

      kernel.inSysfs("a1", 556);
      assertThrows(NetlinkUnavailableException.class, netlink::namespaceMode);
    }
    assertThat(whyNot(kernel.host())).contains("that root is another host's");
  }

  @Test
  void aZeroGuidDoesNotTieACopiedTreeToTheRunningKernel() {
    kernel.inSysfs("a0", 0);
    kernel.on(
        Nldev.GET,
        -1,
        ScriptedKernel.device(0, "a0", 0),
        ScriptedKernel.device(1, "a1", 101),
        done(0));
    try (var conversation = new Conversation(kernel, Duration.ofSeconds(10))) {
      assertThat(new KernelView(RdmaHost.at(kernel.root), conversation).match().devices())
          .hasSize(1);
      assertThat(new KernelView(kernel.host(), conversation).match().devices()).hasSize(2);
    }
  }

  @Test
  void aFailedListOfDevicesIsNotAnEmptyOne() {
    kernel.on(Nldev.GET, -1, done(-12));
    try (var netlink = RdmaNetlink.open(kernel.host())) {
      assertThat(assertThrows(RdmaException.class, netlink::queuePairs))
          .hasMessageThat()
          .isEqualTo("cannot list the RDMA devices: the kernel answered ENOMEM (out of memory)");
    }
  }
}
