package io.rdmamap;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.HARDWARE;
import static io.rdmamap.counter.CounterGroup.PORT;

import com.google.common.testing.EqualsTester;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountersTest {
  private static final String COUNTERS = Tree.port("a") + "/counters";
  private static final String HW = Tree.port("a") + "/hw_counters";
  private final Tree tree = new Tree();

  private PortCounters port() {
    return tree.sample().requirePort("a", 1);
  }

  @Test
  void zeroAbsentUnsupportedAndMalformedAllDiffer() {
    tree.files(
        COUNTERS,
        "zero=0",
        "old=N/A (no PMA)",
        "negative=-1",
        "huge=18446744073709551616",
        "blank=",
        ".hidden=1",
        "backup~=1");
    PortCounters port = port();
    assertThat(port.reading(PORT, "zero")).isEqualTo(Reading.of(0));
    assertThat(port.reading(PORT, "absent").reason()).hasValue(Reading.Reason.NOT_EXPOSED);
    assertThat(port.reading(PORT, "old").reason()).hasValue(Reading.Reason.UNSUPPORTED);
    for (String name : List.of("negative", "huge", "blank")) {
      assertThat(port.reading(PORT, name).reason()).hasValue(Reading.Reason.MALFORMED);
    }
    assertThat(port.counters()).hasSize(5);
    assertThat(tree.sample().problems().stream().map(Problem::path))
        .containsExactly(
            "/sys/" + COUNTERS + "/negative",
            "/sys/" + COUNTERS + "/huge",
            "/sys/" + COUNTERS + "/blank");
  }

  @Test
  void everyUnsignedValueIsReadExactly() {
    Random random = new Random(1);
    for (int bits = 1; bits <= 64; bits++) {
      for (BigInteger value :
          List.of(
              new BigInteger(bits, random), BigInteger.TWO.pow(bits).subtract(BigInteger.ONE))) {
        tree.files(COUNTERS, "port_rcv_data=" + value);
        assertThat(port().reading(PORT, "port_rcv_data").value()).hasValue(value);
        assertThat(port().traffic().rxBytes().value()).hasValue(value.shiftLeft(2));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "counters/link_downed, 255, true",
    "counters/link_downed, 254, false",
    "counters/link_downed, 256, false",
    "counters/excessive_buffer_overrun_errors, 15, true",
    "counters/port_xmit_discards, 65535, true",
    "counters/port_xmit_wait, 4294967295, true",
    "counters/port_xmit_data, 4294967295, true",
    "hw_counters/link_downed, 255, false",
    "hw_counters/out_of_buffer, 4294967295, true",
    "'hw_counters/RcvOverflow,32', 4294967295, true",
    "hw_counters/new_name, 65535, false"
  })
  void saturation(String file, String value, boolean saturated) {
    tree.files(Tree.port("a"), file + "=" + value);
    assertThat(port().counters().get(0).reading().isSaturated()).isEqualTo(saturated);
  }

  @Test
  void unicastFilesProveThatDataIsWide() {
    tree.files(COUNTERS, "port_xmit_data=4294967295", "unicast_xmit_packets=1");
    assertThat(port().traffic().txBytes()).isEqualTo(Reading.of(4294967295L * 4));
  }

  @ParameterizedTest
  @CsvSource({
    "counters/port_xmit_data=1000 counters/port_rcv_packets=7, 4000, 7",
    "hw_counters/rdma_tx_bytes=4000 hw_counters/rdma_rx_packets=7, 4000, 7",
    "hw_counters/rdma_tx_bytes=9 counters/port_xmit_data=1000 counters/port_rcv_packets=7, 4000, 7",
    "hw_counters/tx_rdma_ucast_bytes=3000 hw_counters/tx_rdma_mcast_bytes=1000 hw_counters/rx_rdma_ucast_pkts=7, 4000, 7",
    "counters/port_xmit_data=1 counters_ext/port_xmit_data_64=1000 counters_ext/port_rcv_packets_64=7, 4000, 7",
    "counters/port_xmit_data=N/A hw_counters/tx_bytes=1000 hw_counters/rx_pkts=7, 1000, 7",
    "hw_counters/ip4OutOctets=600 hw_counters/ip6OutOctets=400 hw_counters/ip4InPkts=3 hw_counters/ip6InPkts=4, 1000, 7",
    "hw_counters/tx_bytes_cnt=1000 hw_counters/rx_packets_cnt=7, 1000, 7",
    "hw_counters/rcvd_pkts=7 hw_counters/ip4OutOctets=600, , 7",
    "hw_counters/rx_pkt=7, , 7"
  })
  void trafficInOneVocabulary(String files, BigInteger txBytes, long rxPackets) {
    tree.files(Tree.port("a"), files.split(" ", -1));
    assertThat(port().traffic().txBytes().value()).isEqualTo(Optional.ofNullable(txBytes));
    assertThat(port().traffic().rxPackets()).isEqualTo(Reading.of(rxPackets));
  }

  @Test
  void omniPathCountsFlitsButOnlyItsDriverSaysSo() {
    tree.rdma(tree.pci("pci0000:00/0000:01:00.0", "hfi1"), "a").files(COUNTERS, "port_rcv_data=10");
    tree.files(Tree.port("hfi1_0"), "counters/port_rcv_data=10");
    assertThat(
            tree.sample().ports().stream().map(port -> port.traffic().rxBytes().longValueExact()))
        .containsExactly(80L, 40L)
        .inOrder();
  }

  @Test
  void connectionManagerInEveryLayout() {
    tree.files(Tree.port("a"), "cm_tx_msgs/req=1").dir(Tree.port("b")).dir(Tree.port("c"));
    tree.files(Tree.device("b"), "b/1/cm_tx_msgs/req=2")
        .files("class/infiniband_cm", "c/1/cm_tx_msgs/req=3");
    assertThat(
            tree.sample().ports().stream()
                .map(port -> port.reading(CounterGroup.CM_TX_MESSAGES, "req").longValueExact()))
        .containsExactly(1L, 2L, 3L)
        .inOrder();
  }

  @Test
  void deviceLevelCountersAndAPortWithNone() {
    tree.files(Tree.device("a"), "hw_counters/num_cqovf=3").dir(Tree.port("a"));
    assertThat(tree.sample().devices().get(0).hwCounters().reading("num_cqovf"))
        .isEqualTo(Reading.of(3));
    assertThat(port().traffic().rxBytes().toString()).isEqualTo("not exposed here");
    assertThat(port().group(HARDWARE).whyEmpty()).isPresent();
  }

  @Test
  void selection() {
    tree.files(COUNTERS, "port_rcv_data=1", "link_downed=1")
        .files(HW, "link_downed=1", "np_cnp_sent=1")
        .files(Tree.port("a"), "cm_rx_msgs/req=1", "state=4: ACTIVE");
    assertThat(selected(CounterSelection.traffic())).containsExactly("counters/port_rcv_data");
    assertThat(selected(CounterSelection.named("link_downed")))
        .containsExactly("counters/link_downed", "hw_counters/link_downed");
    assertThat(selected(CounterSelection.named("hw*/link_downed", "*cnp*", "link")))
        .containsExactly("hw_counters/link_downed", "hw_counters/np_cnp_sent");
    assertThat(
            selected(
                CounterSelection.groups(CounterGroup.CM_RX_MESSAGES)
                    .or(CounterSelection.traffic())))
        .containsExactly("counters/port_rcv_data", "cm_rx_msgs/req");
    assertThat(selected(CounterSelection.all().on(DeviceFilter.except("a")))).isEmpty();
    assertThat(port().state()).isEqualTo(PortState.UNKNOWN);
    assertThat(
            tree.host().counters(CounterSelection.traffic().withPortState()).ports().get(0).state())
        .isEqualTo(PortState.ACTIVE);
  }

  private List<String> selected(CounterSelection selection) {
    return tree.host().counters(selection).ports().stream()
        .flatMap(port -> port.counters().stream())
        .map(counter -> counter.info().toString())
        .toList();
  }

  @Test
  void snapshotsAreEqualByValue() {
    tree.files(COUNTERS, "a=1", "b=N/A");
    new EqualsTester()
        .addEqualityGroup(tree.sample(), tree.sample())
        .addEqualityGroup(tree.files(COUNTERS, "a=2").sample())
        .testEquals();
  }

  @Test
  void samplerSeesAFileThatWasReplacedOnDisk(@TempDir Path folder) throws IOException {
    Tree disk = new Tree(folder).files(COUNTERS, "a=1");
    try (Sampler sampler = disk.host().sampler()) {
      for (int value = 2; value < 9; value++) {
        sampler.sample();
        Files.move(
            Files.writeString(folder.resolve("new"), value + "\n"),
            disk.path(COUNTERS + "/a"),
            StandardCopyOption.REPLACE_EXISTING);
        Files.setLastModifiedTime(disk.path(COUNTERS), FileTime.fromMillis(value * 10_000L));
        assertThat(sampler.sample().ports().get(0).reading(PORT, "a")).isEqualTo(Reading.of(value));
      }
    }
  }
}
