package io.rdmamap.it.netlink;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.device.PortId;
import io.rdmamap.netlink.MergedConnection;
import io.rdmamap.netlink.NetlinkPorts;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What two real kernels sent must decode to what iproute2 printed at that moment. */
class NetlinkRecordingsTest {
  private static List<Map<String, String>> recorded(Recording recording, String what)
      throws IOException {
    List<Map<String, String>> rows = Iproute.printed(recording.printed(what));
    rows.removeIf(row -> row.get("ifname").equals("rxe10"));
    assertThat(rows).isNotEmpty();
    return rows;
  }

  @ParameterizedTest
  @ValueSource(strings = {"6.1", "6.12"})
  void resourcesAgree(String kernel) throws IOException {
    var recording = new Recording(kernel);
    try (var netlink = RdmaNetlink.open(recording.host())) {
      var all = netlink.resources();
      assertThat(Iproute.connections(all.connections()))
          .containsExactlyElementsIn(recorded(recording, "resource-cm_id"));
      assertThat(Iproute.queuePairs(all.queuePairs()))
          .containsExactlyElementsIn(recorded(recording, "resource-qp"));
      assertThat(Iproute.completionQueues(all.completionQueues()))
          .containsExactlyElementsIn(recorded(recording, "resource-cq"));
      assertThat(Iproute.memoryRegions(all.memoryRegions()))
          .containsExactlyElementsIn(recorded(recording, "resource-mr"));
      assertThat(Iproute.counts(netlink.resourceCounts()))
          .isEqualTo(Iproute.printed(recording.printed("resource")));

      // The device that was not recorded gets the kernel's real answer for an unknown device.
      assertThat(all.connections().completeDevices()).containsExactly("rxe0", "rxe1");
      assertThat(getOnlyElement(all.connections().problems()).toString())
          .startsWith("netlink:rxe10/cm_id: the kernel answered EINVAL");

      List<MergedConnection> merged = MergedConnection.merge(all.connections());
      assertThat(merged).hasSize(46);
      assertThat(
              getOnlyElement(
                      merged.stream().filter(m -> m.connection().isWildcardListener()).toList())
                  .devices())
          .containsExactly("rxe0", "rxe1");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"6.1", "6.12"})
  void portsCountersAndModeAgree(String kernel) throws IOException {
    var recording = new Recording(kernel);
    RdmaHost host = recording.host();
    try (var netlink = RdmaNetlink.open(host)) {
      assertThat(recording.text("rdma-system.json")).startsWith("netns shared");
      assertThat(netlink.namespaceMode()).hasValue(NamespaceMode.SHARED);

      Iproute.assertSameLinks(NetlinkPorts.of(netlink), recorded(recording, "link"));

      var snapshot = host.toBuilder().source(CounterSource.class, netlink).build().counters();
      for (Map<String, String> expected : recorded(recording, "statistic")) {
        var port = new PortId(expected.get("ifname"), 1);
        assertThat(Iproute.statistics(port, snapshot.port(port).get().group(CounterGroup.HARDWARE)))
            .isEqualTo(expected);
      }
    }
  }
}
