package io.rdmamap.it.kernel;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.Await.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.it.kernel.guest.Caller;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.netlink.Iproute;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.Listing;
import io.rdmamap.netlink.NetlinkPorts;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.internal.kernel.RunningKernel;
import io.rdmamap.netlink.internal.message.NetlinkSocket;
import io.rdmamap.netlink.internal.message.NetlinkUnavailableException;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NetlinkKernelTest {
  private final RdmaHost host = RdmaDevices.host();

  @Test
  void countersThatSysfsHidesComeOverNetlinkAndMove(Guest guest) {
    Caller pod = guest.namespace("pod").unprivileged();
    assertThat(pod.sh("ls /sys/class/infiniband/rxe0/ports/1")).doesNotContain("hw_counters");
    guest.rpingServer("192.0.2.1", 7174);
    JsonNode before =
        pod.rdmamap("counters", "--json", "--device", "rxe0").json().at("/ports/0/hwCounters");

    Guest.rping("192.0.2.1", 7174, 10);

    JsonNode after =
        pod.rdmamap("counters", "--json", "--device", "rxe0").json().at("/ports/0/hwCounters");
    assertThat(after.get("rdma_sends").asLong() - before.get("rdma_sends").asLong()).isAtLeast(40);
    Map<String, String> expected = Iproute.printed(Guest.rdma("statistic show link rxe0/1")).get(0);
    expected.keySet().removeAll(Set.of("ifname", "port"));
    assertThat(Iproute.printed(new ObjectMapper().createArrayNode().add(after)))
        .containsExactly(expected);
  }

  @Test
  void portsAndModeAgreeWithRdma(Guest guest) {
    try (var netlink = RdmaNetlink.open(host)) {
      Iproute.assertSameLinks(NetlinkPorts.of(netlink), Iproute.printed(Guest.rdma("link")));
      assertThat(netlink.namespaceMode()).hasValue(NamespaceMode.SHARED);
      // The kernel refuses while an earlier test's namespace is still being taken down.
      await(
          "exclusive mode",
          () -> Caller.ROOT.run("rdma", "system", "set", "netns", "exclusive").status() == 0);
      guest.change("true", "rdma system set netns shared");
      assertThat(netlink.namespaceMode()).hasValue(NamespaceMode.EXCLUSIVE);
    }
  }

  @Test
  void aListenerOnAVlanHasThatNetdev(Guest guest) {
    guest.netdev("veth0.100", "link veth0 type vlan id 100");
    guest.address("veth0.100", "198.51.100.1/24");
    await("the VLAN's GID", () -> host.device("rxe0").toString().contains("ffff:c633:6401"));
    guest.rpingServer("198.51.100.1", 7174);
    try (var netlink = RdmaNetlink.open(host)) {
      assertThat(getOnlyElement(netlink.connections()).netdev()).hasValue("veth0.100");
    }
  }

  @Test
  void aDumpOfManyPagesAgreesAndHasNoRepeatsUnderChurn() {
    try (var listeners = new CmListeners();
        var netlink = RdmaNetlink.open(host)) {
      for (int port = 10_000; port < 10_400; port++) {
        listeners.add(port);
      }
      assertThat(Iproute.connections(netlink.connections()))
          .isEqualTo(Iproute.printed(Guest.rdma("resource show cm_id")));
      assertThat(netlink.connections()).hasSize(400);

      var churn =
          CompletableFuture.runAsync(
              () -> {
                for (int port = 10_400; port < 11_000; port++) {
                  listeners.removeOldest();
                  listeners.add(port);
                }
              });
      try {
        do {
          Listing<Connection> all = netlink.connections();
          assertThat(all.problems()).isEmpty();
          assertThat(all.entries().stream().map(Connection::id)).containsNoDuplicates();
        } while (!churn.isDone());
      } finally {
        churn.join();
      }
    }
  }

  @Test
  void countersFollowADeviceThatIsAddedAgain(Guest guest) {
    guest.netdev("spare", "type dummy");
    guest.rxe("rxe2", "spare");
    var device = DeviceBuilder.of("rxe2").nodeGuid(host.nodeGuid("rxe2").get()).build();
    try (var netlink = RdmaNetlink.open(host)) {
      assertThat(netlink.hwCounters(device, 1).reading("sent_pkts").isAvailable()).isTrue();
      assertThat(netlink.hwCounters(device, 2).reading("sent_pkts").toString()).contains("EINVAL");
      Caller.ROOT.sh("rdma link del rxe2");
      assertThat(netlink.hwCounters(device, 1).reading("sent_pkts").toString())
          .contains("no such device");
      Caller.ROOT.sh("rdma link add rxe2 type rxe netdev spare");
      assertThat(netlink.hwCounters(device, 1).reading("sent_pkts").isAvailable()).isTrue();
    }
  }

  @Test
  void anotherHostsTreeGetsNoneOfThisKernelsData(Guest guest, @TempDir Path other)
      throws IOException {
    guest.rpingServer("0.0.0.0", 7174);
    Path guid =
        Files.createDirectories(other.resolve("sys/class/infiniband/rxe0")).resolve("node_guid");
    try (var netlink = RdmaNetlink.open(RdmaHost.at(other))) {
      Files.writeString(guid, "0002:c903:0000:0001\n");
      assertThat(assertThrows(NetlinkUnavailableException.class, netlink::connections))
          .hasMessageThat()
          .contains("that root is another host's");
      Files.writeString(guid, host.nodeGuid("rxe0").get() + "\n");
      assertThat(getOnlyElement(netlink.connections()).device()).isEqualTo("rxe0");
    }
  }

  @Test
  void aClosedClientLeavesNoSocket() throws IOException {
    long before = rdmaSockets();
    for (int i = 0; i < 20; i++) {
      try (var netlink = RdmaNetlink.open(host)) {
        netlink.resourceCounts();
        assertThat(rdmaSockets()).isEqualTo(before + 1);
      }
    }
    assertThat(rdmaSockets()).isEqualTo(before);
  }

  private static long rdmaSockets() throws IOException {
    return Files.readAllLines(Path.of("/proc/net/netlink")).stream()
        .filter(row -> row.matches("\\S+ +20 .*"))
        .count();
  }

  @Test
  void aRealSocketThatGetsNoReplyTimesOut() throws Exception {
    // The kernel answers every request of the client's, so this needs the socket itself.
    try (NetlinkSocket socket = new RunningKernel().open()) {
      assertThat(socket.receive(new byte[64], Duration.ofMillis(200)))
          .isEqualTo(NetlinkSocket.TIMED_OUT);
    }
  }
}
