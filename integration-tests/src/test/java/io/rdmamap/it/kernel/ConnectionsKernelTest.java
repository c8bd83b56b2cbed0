package io.rdmamap.it.kernel;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.support.Await.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rdmamap.RdmaDevices;
import io.rdmamap.it.kernel.guest.Caller;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.netlink.Iproute;
import io.rdmamap.netlink.MergedConnection;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.OwnerTotals;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.support.cli.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With rping connected over IPv4 and IPv6, we must list what {@code rdma resource} does. */
class ConnectionsKernelTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static Process wildcard;
  private static Process client;

  /** Prints every list as rdma would, for a caller that needs its own JVM. */
  public static final class Probe {
    private Probe() {}

    static JsonNode read() {
      try (var netlink = RdmaNetlink.open(RdmaDevices.host())) {
        var all = netlink.resources();
        checkState(all.problems().isEmpty(), "%s", all.problems());
        return JSON.valueToTree(
            Map.of(
                "resource show cm_id", Iproute.connections(all.connections()),
                "resource show qp", Iproute.queuePairs(all.queuePairs()),
                "resource show cq", Iproute.completionQueues(all.completionQueues()),
                "resource show mr", Iproute.memoryRegions(all.memoryRegions()),
                "resource", Iproute.counts(netlink.resourceCounts())));
      }
    }

    public static void main(String[] args) {
      System.out.println(read());
    }
  }

  @BeforeAll
  static void connectAndFreeze(Guest guest) {
    guest.address("veth0", "2001:db8::1/64");
    await("the IPv6 GID", () -> RdmaDevices.list().toString().contains("2001:0db8"));
    wildcard = guest.rpingServer("0.0.0.0", 7174);
    guest.rpingServer("2001:db8::1", 7175);
    client = guest.rpingClient("192.0.2.1", 7174);
    Process client6 = guest.rpingClient("2001:db8::1", 7175);
    // Each client has 4 regions, and each server 3, once they are pinging.
    await("both pairs to ping", () -> Guest.rdma("resource show mr").size() == 14);
    Caller.ROOT.sh("kill -STOP " + client.pid() + " " + client6.pid());
    await(
        "the sequence numbers to rest",
        () -> Guest.rdma("resource show qp").equals(Guest.rdma("resource show qp")));
  }

  private static void assertAgrees(JsonNode ours) {
    assertThat(ours).hasSize(5);
    for (var list : ours.properties()) {
      List<Map<String, String>> expected = Iproute.printed(Guest.rdma(list.getKey()));
      assertThat(expected).isNotEmpty();
      assertWithMessage(list.getKey())
          .that(Iproute.printed(list.getValue()))
          .containsExactlyElementsIn(expected);
    }
    assertThat(ours.findValuesAsText("dst-addr"))
        .containsAtLeast("192.0.2.1:7174", "2001:db8::1:7175");
  }

  @Test
  void asRoot() {
    assertAgrees(Probe.read());
  }

  @Test
  void unprivileged() {
    assertAgrees(Caller.NOBODY.java(Probe.class).json());
  }

  @Test
  void unprivilegedInAnotherNetworkNamespace(Guest guest) {
    assertAgrees(guest.namespace("pod").unprivileged().java(Probe.class).json());
  }

  @Test
  void anotherPidNamespaceSeesTheConnectionsButNoOwner() {
    JsonNode all =
        Caller.ROOT
            .through("unshare", "--pid", "--fork")
            .rdmamap("connections", "--json")
            .json()
            .get("connections");
    assertThat(all).hasSize(7);
    assertThat(Set.copyOf(all.findValuesAsText("pid"))).containsExactly("null");
  }

  @Test
  void threadsAreResolvedToTheirProcessAndAListenerIsMerged() {
    try (var netlink = RdmaNetlink.open(RdmaDevices.host())) {
      var all = netlink.resources();
      // rping's server makes each connection's queues in a thread of its own.
      Owner server = Owner.process((int) wildcard.pid(), "rping");
      QueuePair pair =
          getOnlyElement(
              all.queuePairs().entries().stream()
                  .filter(qp -> qp.owner().wholeProcess().equals(server))
                  .toList());
      assertThat(pair.owner().threadId()).isNotEqualTo(server.pid());

      OwnerTotals totals =
          getOnlyElement(
              all.totalsByOwner().entries().stream()
                  .filter(t -> t.owner().equals(server))
                  .toList());
      assertThat(List.of(totals.connections(), totals.queuePairs(), totals.memoryRegions()))
          .containsExactly(2, 1, 3)
          .inOrder();
      assertThat(
              MergedConnection.merge(all.connections()).stream()
                  .filter(m -> m.connection().isWildcardListener())
                  .map(MergedConnection::devices))
          .containsExactly(List.of("rxe0", "rxe1"));
    }
  }

  @Test
  void theCommandFiltersByProcess() {
    JsonNode row =
        getOnlyElement(
            Outcome.ofRdmamap("connections", "--json", "--process", "" + client.pid())
                .json()
                .get("connections"));
    assertThat(
            List.of("device", "netdev", "state", "destination", "command").stream()
                .map(key -> row.get(key).asText()))
        .containsExactly("rxe0", "veth0", "CONNECT", "192.0.2.1:7174", "rping")
        .inOrder();
    assertThat(Outcome.ofRdmamap("queues").text())
        .containsMatch(client.pid() + "/rping +rxe0/1 +" + row.get("qpNumber") + " +RC +RTS");
  }

  @Test
  void aCaptureReplaysTheSameLists(@TempDir Path folder) {
    String file = folder.resolve("capture").toString();
    Outcome.ofRdmamap("capture", "--no-mask", file).text();
    for (String command : List.of("connections", "queues")) {
      assertThat(Outcome.ofRdmamap(command, "--json", "--root", file).json())
          .isEqualTo(Outcome.ofRdmamap(command, "--json").json());
    }
  }
}
