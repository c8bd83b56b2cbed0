package io.rdmamap.health;

import static io.rdmamap.health.Severity.DEGRADED;
import static io.rdmamap.health.Severity.FAILED;

import com.google.common.collect.ImmutableList;
import java.time.Duration;
import java.util.List;

/** The core's rules and their limits. A driver's spelling of a counter is one more name here. */
final class StandardRules {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration HOUR = Duration.ofHours(1);
  private static final String CABLE = "reseat or replace the cable and its transceivers";
  private static final String LOSS =
      "look for drops on the path, and compare PFC and ECN settings with the switch's";

  private StandardRules() {}

  static ImmutableList<HealthRule> all() {
    return ImmutableList.<HealthRule>builder()
        .add(new ExpectedPortsRule(), new PortStateRule(), new SubnetManagerRule())
        .add(new LinkRateRule(), new DeviceLostRule(), new PcieLinkRule())
        .add(new NoCountersRule(), new SaturationRule(), new CqOverrunRule())
        .addAll(link())
        .addAll(transport())
        .addAll(fabric())
        .build();
  }

  private static List<CounterRule> link() {
    return List.of(
        CounterRule.of("link-flap", "link_downed", "SwLinkDown,32")
            .anyIncrease(FAILED)
            .advice("check the switch's log for this port; " + CABLE),
        CounterRule.of(
                "link-integrity", "local_link_integrity_errors", "excessive_buffer_overrun_errors")
            .anyIncrease(FAILED)
            .advice(CABLE),
        CounterRule.of("link-recovery", "link_error_recovery")
            .over(5, MINUTE, DEGRADED)
            .advice(CABLE),
        CounterRule.of("symbol-errors", "symbol_error")
            .over(120, HOUR, FAILED)
            .over(10, SECOND, DEGRADED)
            .advice(CABLE),
        CounterRule.of(
                "rx-errors",
                "port_rcv_errors",
                "rx_icrc_encapsulated",
                "rx_roce_errors",
                "rx_err_pkt")
            .over(10, SECOND, DEGRADED)
            .advice("check that both ends have one MTU; " + CABLE),
        CounterRule.of("tx-discards", "port_xmit_discards", "tx_roce_discards", "tx_*_drop_cnt")
            .over(100, SECOND, DEGRADED)
            .advice("check the switch port for congestion, and its MTU"));
  }

  private static List<CounterRule> transport() {
    return List.of(
        CounterRule.of(
                "ack-timeouts",
                "local_ack_timeout_err",
                "sq_num_to",
                "to_retransmits",
                "retrans_timeout_events")
            .over(1, SECOND, DEGRADED)
            .advice(LOSS),
        CounterRule.of(
                "retries-exceeded",
                "req_transport_retries_exceeded",
                "sq_num_tree",
                "retry_exceeded_err",
                "max_retry_exceeded",
                "unresponsive_remote_events")
            .anyIncrease(DEGRADED)
            .advice("find the peer that stopped answering: the fault may be there"),
        // Not FAILED: an application that posts too few receives raises this on sound hardware.
        CounterRule.of("receiver-not-ready", "rnr_nak_retry_err")
            .anyIncrease(DEGRADED)
            .advice("check that the peer's application posts enough receives"),
        CounterRule.of(
                "packet-loss",
                "out_of_sequence",
                "packet_seq_err",
                "out_of_buffer",
                "rq_num_oos",
                "sq_num_oos",
                "out_of_seq_request",
                "rcvd_seq_err",
                "oos_drop_count",
                "seq_err_naks_rcvd",
                "rx_out_of_buffer",
                "rx_drops",
                "rx_*_drop_cnt",
                "tcpRetransSegs",
                "ip4RetransSegs",
                "ip6RetransSegs")
            .over(100, SECOND, DEGRADED)
            .advice(LOSS + "; out of buffer means too few posted receives"),
        CounterRule.of("slow-restart", "roce_slow_restart").over(10, SECOND, DEGRADED).advice(LOSS),
        CounterRule.of(
                "cm-retries", "cm_tx_retries/req", "cm_tx_retries/rep", "cm_tx_retries/sidr_req")
            .over(10, MINUTE, DEGRADED)
            .advice(
                "check that the peer is up, and that both ends agree on VLAN, P_Key and RoCE version"),
        CounterRule.of("cm-rejects", "cm_rx_msgs/rej", "cm_tx_msgs/rej")
            .over(60, MINUTE, DEGRADED)
            .advice("check that the service is listening, and the size of its backlog"));
  }

  private static List<CounterRule> fabric() {
    return List.of(
        CounterRule.of(
                "congestion",
                "np_cnp_sent",
                "np_ecn_marked_roce_packets",
                "rp_cnp_handled",
                "cc_rx_ce_pkts",
                "cc_rx_cnp_pkts",
                "tx_cnp_pkts",
                "rx_cnp_pkts",
                "rx_ecn_marked_pkts",
                "cnpSent",
                "cnpHandled",
                "RxECNMrkd")
            .over(10_000, SECOND, DEGRADED)
            .advice("look for many senders to one receiver, and check the switch's ECN thresholds"),
        CounterRule.of("tx-wait", "port_xmit_wait")
            .over(10_000_000, SECOND, DEGRADED)
            .advice("look for a slow receiver, or an oversubscribed link on the path"));
  }
}
