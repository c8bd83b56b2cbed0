package io.rdmamap.counter;

import static io.rdmamap.counter.CounterGroup.HARDWARE;
import static io.rdmamap.counter.CounterGroup.PORT;
import static io.rdmamap.counter.CounterGroup.PORT_EXTENDED;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.PortRole;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The table of which counters hold each traffic figure, best first. */
@SuppressWarnings("ImmutableEnumChecker") // Formula holds only an immutable list.
enum TrafficField {
  RX_BYTES(
      sum(PORT_EXTENDED, "port_rcv_data_64"),
      sum(PORT, "port_rcv_data"),
      sum(HARDWARE, "rx_bytes"), // efa, bnxt_re, mana
      sum(HARDWARE, "ip4InOctets", "ip6InOctets"), // irdma
      sum(HARDWARE, "rx_bytes_cnt"), // erdma
      sum(HARDWARE, "rcvd_bytes"), // rxe, where patched to count them
      sum(HARDWARE, "rx_rdma_ucast_bytes", "rx_rdma_mcast_bytes"), // ionic
      lastResort("rx_rdma_ucast_bytes"),
      lastResort("rdma_rx_bytes")), // mlx5, by netlink in a container
  TX_BYTES(
      sum(PORT_EXTENDED, "port_xmit_data_64"),
      sum(PORT, "port_xmit_data"),
      sum(HARDWARE, "tx_bytes"),
      sum(HARDWARE, "ip4OutOctets", "ip6OutOctets"),
      sum(HARDWARE, "tx_bytes_cnt"),
      sum(HARDWARE, "sent_bytes"),
      sum(HARDWARE, "tx_rdma_ucast_bytes", "tx_rdma_mcast_bytes"),
      lastResort("tx_rdma_ucast_bytes"),
      lastResort("rdma_tx_bytes")),
  RX_PACKETS(
      sum(PORT_EXTENDED, "port_rcv_packets_64"),
      sum(PORT, "port_rcv_packets"),
      sum(HARDWARE, "rx_pkts"),
      sum(HARDWARE, "ip4InPkts", "ip6InPkts"),
      sum(HARDWARE, "rx_packets_cnt"),
      sum(HARDWARE, "rx_rdma_ucast_pkts", "rx_rdma_mcast_pkts"),
      sum(HARDWARE, "rx_packets"), // mana
      sum(HARDWARE, "rcvd_pkts"), // rxe
      sum(HARDWARE, "rx_pkt"), // hns
      lastResort("rx_rdma_ucast_pkts"),
      lastResort("rdma_rx_packets")),
  TX_PACKETS(
      sum(PORT_EXTENDED, "port_xmit_packets_64"),
      sum(PORT, "port_xmit_packets"),
      sum(HARDWARE, "tx_pkts"),
      sum(HARDWARE, "ip4OutPkts", "ip6OutPkts"),
      sum(HARDWARE, "tx_packets_cnt"),
      sum(HARDWARE, "tx_rdma_ucast_pkts", "tx_rdma_mcast_pkts"),
      sum(HARDWARE, "tx_packets"),
      sum(HARDWARE, "sent_pkts"),
      sum(HARDWARE, "tx_pkt"),
      lastResort("tx_rdma_ucast_pkts"),
      lastResort("rdma_tx_packets"));

  /** Counters of one group that add up to a figure. */
  record Formula(CounterGroup group, ImmutableList<String> names, boolean isLastResort) {}

  private final ImmutableList<Formula> formulas;

  TrafficField(Formula... formulas) {
    this.formulas = ImmutableList.copyOf(formulas);
  }

  private static Formula sum(CounterGroup group, String... names) {
    return new Formula(group, ImmutableList.copyOf(names), false);
  }

  /** It may count less than a better one, so it does not stand in while that one fails. */
  private static Formula lastResort(String name) {
    return new Formula(HARDWARE, ImmutableList.of(name), true);
  }

  ImmutableList<Formula> formulas() {
    return formulas;
  }

  /** Returns the best counters that could be read, else the best that exist, else none. */
  List<Counter> parts(PortCounters port) {
    List<Counter> unreadable = List.of();
    if (port.role() == PortRole.REPRESENTOR) {
      return unreadable;
    }
    for (Formula formula : formulas) {
      if (formula.isLastResort && !unreadable.isEmpty()) {
        break;
      }
      CounterSet set = port.group(formula.group);
      List<Counter> parts = new ArrayList<>(formula.names.size());
      formula.names.forEach(name -> set.counter(name).ifPresent(parts::add));
      if (parts.size() == formula.names.size()) {
        if (parts.stream().allMatch(part -> part.reading().isAvailable())) {
          return parts;
        }
        unreadable = unreadable.isEmpty() ? parts : unreadable;
      }
    }
    return unreadable;
  }

  Reading read(PortCounters port) {
    return parts(port).stream()
        .map(part -> part.reading().times(scale(part)))
        .reduce(Reading::plus)
        .orElseGet(() -> whyMissing(port));
  }

  static int scale(Counter part) {
    return part.info().unit().bytes().orElse(1);
  }

  private static Reading whyMissing(PortCounters port) {
    if (port.role() == PortRole.REPRESENTOR) {
      return Reading.unavailable(Reading.Reason.UNSUPPORTED, "counted on the uplink");
    }
    return Stream.of(PORT, HARDWARE)
        .flatMap(group -> port.group(group).whyEmpty().stream())
        .filter(why -> why.reason().orElseThrow() != Reading.Reason.NOT_EXPOSED)
        .findFirst()
        .orElseGet(() -> Reading.unavailable(Reading.Reason.NOT_EXPOSED, "not exposed here"));
  }
}
