package io.rdmamap.micrometer;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.counter.CounterInfo;
import java.util.Optional;

/** What node_exporter's infiniband collector calls each counter file. */
final class NodeExporterNames {
  private static final ImmutableMap<String, String> BY_FILE =
      ImmutableMap.<String, String>builder()
          .put("counters/port_rcv_data", "port_data_received_bytes")
          .put("counters/port_xmit_data", "port_data_transmitted_bytes")
          .put("counters/port_rcv_packets", "port_packets_received")
          .put("counters/port_xmit_packets", "port_packets_transmitted")
          .put("counters/unicast_rcv_packets", "unicast_packets_received")
          .put("counters/unicast_xmit_packets", "unicast_packets_transmitted")
          .put("counters/multicast_rcv_packets", "multicast_packets_received")
          .put("counters/multicast_xmit_packets", "multicast_packets_transmitted")
          .put("counters/port_xmit_wait", "port_transmit_wait")
          .put("counters/port_rcv_errors", "port_errors_received")
          .put("counters/port_rcv_discards", "port_discards_received")
          .put("counters/port_xmit_discards", "port_discards_transmitted")
          .put("counters/port_rcv_constraint_errors", "port_constraint_errors_received")
          .put("counters/port_xmit_constraint_errors", "port_constraint_errors_transmitted")
          .put("counters/port_rcv_remote_physical_errors", "port_receive_remote_physical_errors")
          .put("counters/port_rcv_switch_relay_errors", "port_receive_switch_relay_errors")
          .put("counters/symbol_error", "symbol_error")
          .put("counters/VL15_dropped", "vl15_dropped")
          .put("counters/link_downed", "link_downed")
          .put("counters/link_error_recovery", "link_error_recovery")
          .put("counters/local_link_integrity_errors", "local_link_integrity_errors")
          .put("counters/excessive_buffer_overrun_errors", "excessive_buffer_overrun_errors")
          .put("counters_ext/port_rcv_data_64", "legacy_data_received_bytes")
          .put("counters_ext/port_xmit_data_64", "legacy_data_transmitted_bytes")
          .put("counters_ext/port_rcv_packets_64", "legacy_packets_received")
          .put("counters_ext/port_xmit_packets_64", "legacy_packets_transmitted")
          .put("counters_ext/port_unicast_rcv_packets", "legacy_unicast_packets_received")
          .put("counters_ext/port_unicast_xmit_packets", "legacy_unicast_packets_transmitted")
          .put("counters_ext/port_multicast_rcv_packets", "legacy_multicast_packets_received")
          .put("counters_ext/port_multicast_xmit_packets", "legacy_multicast_packets_transmitted")
          .put("hw_counters/lifespan", "lifespan_seconds")
          .put("hw_counters/rx_write_requests", "rx_write_requests")
          .put("hw_counters/rx_read_requests", "rx_read_requests")
          .put("hw_counters/rx_atomic_requests", "rx_atomic_requests")
          .put("hw_counters/rx_dct_connect", "rx_dct_connect_requests")
          .put("hw_counters/rx_icrc_encapsulated", "rx_icrc_encapsulated_errors")
          .put("hw_counters/out_of_buffer", "out_of_buffer_drops")
          .put("hw_counters/out_of_sequence", "out_of_sequence_packets_received")
          .put("hw_counters/duplicate_request", "duplicate_requests_packets")
          .put("hw_counters/rnr_nak_retry_err", "rnr_nak_retry_packets_received")
          .put("hw_counters/packet_seq_err", "packet_sequence_errors")
          .put("hw_counters/implied_nak_seq_err", "implied_nak_seq_errors")
          .put("hw_counters/local_ack_timeout_err", "local_ack_timeout_errors")
          .put("hw_counters/req_cqe_error", "req_cqes_errors")
          .put("hw_counters/req_cqe_flush_error", "req_cqes_flush_errors")
          .put("hw_counters/req_remote_access_errors", "req_remote_access_errors")
          .put("hw_counters/req_remote_invalid_request", "req_remote_invalid_request_errors")
          .put("hw_counters/resp_cqe_error", "resp_cqes_errors")
          .put("hw_counters/resp_cqe_flush_error", "resp_cqes_flush_errors")
          .put("hw_counters/resp_local_length_error", "resp_local_length_errors")
          .put("hw_counters/resp_remote_access_errors", "resp_remote_access_errors")
          .put("hw_counters/roce_adp_retrans", "roce_adp_retransmits")
          .put("hw_counters/roce_adp_retrans_to", "roce_adp_retransmits_timeout")
          .put("hw_counters/roce_slow_restart", "roce_slow_restart_used")
          .put("hw_counters/roce_slow_restart_cnps", "roce_slow_restart_cnps")
          .put("hw_counters/roce_slow_restart_trans", "roce_slow_restart")
          .put("hw_counters/np_cnp_sent", "np_cnp_packets_sent")
          .put("hw_counters/np_ecn_marked_roce_packets", "np_ecn_marked_roce_packets_received")
          .put("hw_counters/rp_cnp_handled", "rp_cnp_packets_handled")
          .put("hw_counters/rp_cnp_ignored", "rp_cnp_ignored_packets_received")
          .build();

  private NodeExporterNames() {}

  static Optional<String> of(CounterInfo counter) {
    return Optional.ofNullable(BY_FILE.get(counter.toString())).map(NodeExporterNames::meterName);
  }

  /** Returns the meter name that Prometheus's naming turns into {@code node_infiniband_NAME}. */
  static String meterName(String name) {
    return "node.infiniband." + name.replace('_', '.');
  }
}
