package io.rdmamap.testkit.ethtool;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import io.rdmamap.ethtool.Direction;
import java.util.List;

/**
 * The statistics that a driver lists: all that make up its lanes, and the look-alikes that a reader
 * must not take for lanes. It is kept apart from the library's table, so that each checks the
 * other.
 */
final class Dialect {
  /** What makes a statistic rise. */
  enum Event {
    BYTES,
    PACKETS,
    PAUSES,
    PAUSE_MICROS,
    TRANSITIONS,
    DISCARDS,
    LINK_PAUSES,
    LINK_PAUSE_MICROS,
    LINK_TRANSITIONS,
    NEVER
  }

  /** When the driver lists a statistic. */
  enum Listed {
    ALWAYS,
    IF_PFC_ON_PRIORITY,
    IF_ANY_PFC,
    IF_GLOBAL_PAUSE
  }

  /**
   * In a pattern D is rx or tx, N a priority, Q the priority's queue, and A a priority that repeats
   * its queue's value. One with no D is received, and one with no index counts every priority.
   */
  record Row(String pattern, Event event, Listed listed) {
    boolean has(Direction direction) {
      return direction == Direction.RX || pattern.contains("D");
    }

    boolean isIndexed() {
      return pattern.contains("N") || pattern.contains("Q") || pattern.contains("A");
    }

    String name(Direction direction, int index) {
      String n = Integer.toString(index);
      return pattern
          .replace("D", Ascii.toLowerCase(direction.name()))
          .replace("N", n)
          .replace("Q", n)
          .replace("A", n);
    }

    /** Whether an event on a priority moves the statistic with this index. */
    boolean counts(int index, int priority) {
      if (pattern.contains("Q")) {
        return index == queueOf(priority);
      }
      return pattern.contains("A")
          ? queueOf(index) == queueOf(priority)
          : !isIndexed() || index == priority;
    }
  }

  static final ImmutableList<Row> TOTALS =
      ImmutableList.of(row("D_packets", Event.PACKETS), row("D_bytes", Event.BYTES));

  private Dialect() {}

  /** RoCE's usual priority has a queue of its own, and the others share one. */
  private static int queueOf(int priority) {
    return priority == FakeNic.USUAL_RDMA_PRIORITY ? 1 : 0;
  }

  static ImmutableList<Row> of(String driver) {
    return ImmutableList.<Row>builder().addAll(TOTALS).addAll(lanesOf(driver)).build();
  }

  private static List<Row> lanesOf(String driver) {
    return switch (driver) {
      case "mlx5_core" ->
          List.of(
              row("D_prioN_bytes", Event.BYTES),
              row("D_prioN_packets", Event.PACKETS),
              row("rx_prioN_discards", Event.DISCARDS),
              new Row("D_prioN_pause", Event.PAUSES, Listed.IF_PFC_ON_PRIORITY),
              new Row("D_prioN_pause_duration", Event.PAUSE_MICROS, Listed.IF_PFC_ON_PRIORITY),
              new Row("rx_prioN_pause_transition", Event.TRANSITIONS, Listed.IF_PFC_ON_PRIORITY),
              new Row("D_global_pause", Event.LINK_PAUSES, Listed.IF_GLOBAL_PAUSE),
              new Row("D_global_pause_duration", Event.LINK_PAUSE_MICROS, Listed.IF_GLOBAL_PAUSE),
              new Row("rx_global_pause_transition", Event.LINK_TRANSITIONS, Listed.IF_GLOBAL_PAUSE),
              row("tx_pause_storm_warning_events", Event.NEVER),
              row("tx_pause_storm_error_events", Event.NEVER),
              row("rx_prioN_buf_discard", Event.NEVER),
              row("rx_prioN_cong_discard", Event.NEVER),
              row("rx_prioN_marked", Event.NEVER));
      case "mlx4_core", "mlx4_en" ->
          List.of(
              new Row("D_pause_prio_N", Event.PAUSES, Listed.IF_ANY_PFC),
              new Row("D_pause_duration_prio_N", Event.NEVER, Listed.IF_ANY_PFC),
              new Row("D_pause_transition_prio_N", Event.TRANSITIONS, Listed.IF_ANY_PFC),
              new Row("D_pause", Event.LINK_PAUSES, Listed.IF_GLOBAL_PAUSE),
              new Row("D_pause_duration", Event.NEVER, Listed.IF_GLOBAL_PAUSE),
              new Row("D_pause_transition", Event.LINK_TRANSITIONS, Listed.IF_GLOBAL_PAUSE),
              row("D_prio_N_packets", Event.PACKETS),
              row("D_prio_N_bytes", Event.BYTES),
              row("D_novlan_packets", Event.NEVER),
              row("D_novlan_bytes", Event.NEVER));
      case "bnxt_en" ->
          List.of(
              row("D_pause_frames", Event.LINK_PAUSES),
              row("D_pfc_frames", Event.PAUSES),
              row("D_pfc_ena_frames_priN", Event.PAUSES),
              row("D_bytes_cosQ", Event.BYTES),
              row("D_packets_cosQ", Event.PACKETS),
              row("pfc_priN_D_duration_us", Event.PAUSE_MICROS),
              row("pfc_priN_D_transitions", Event.TRANSITIONS),
              row("rx_discard_packets_cosQ", Event.DISCARDS),
              row("D_bytes_priA", Event.BYTES),
              row("D_packets_priA", Event.PACKETS));
      case "ice" ->
          List.of(
              row("link_xon_D.nic", Event.LINK_TRANSITIONS),
              row("link_xoff_D.nic", Event.LINK_PAUSES),
              row("D_priority_N_xon.nic", Event.TRANSITIONS),
              row("D_priority_N_xoff.nic", Event.PAUSES));
      case "i40e" ->
          List.of(
              row("veb.tc_Q_D_packets", Event.NEVER),
              row("veb.tc_Q_D_bytes", Event.NEVER),
              row("port.link_xon_D", Event.LINK_TRANSITIONS),
              row("port.link_xoff_D", Event.LINK_PAUSES),
              row("port.D_priority_N_xon_D", Event.TRANSITIONS),
              row("port.D_priority_N_xoff_D", Event.PAUSES),
              row("port.rx_priority_N_xon_2_xoff", Event.TRANSITIONS));
      case "ixgbe" ->
          List.of(
              row("D_flow_control_xon", Event.LINK_TRANSITIONS),
              row("D_flow_control_xoff", Event.LINK_PAUSES),
              row("D_pb_N_pxon", Event.TRANSITIONS),
              row("D_pb_N_pxoff", Event.PAUSES));
      case "hns3" ->
          List.of(
              row("mac_D_mac_pause_num", Event.LINK_PAUSES),
              row("mac_D_pfc_pkt_num", Event.PAUSES),
              row("mac_D_pfc_priN_pkt_num", Event.PAUSES),
              row("mac_D_pfc_priN_xoff_time", Event.NEVER));
      case "cxgb4" ->
          List.of(row("D_pause_frames", Event.LINK_PAUSES), row("D_pppN_frames", Event.PAUSES));
      case "ionic" ->
          List.of(
              row("frames_D_pause", Event.LINK_PAUSES),
              row("frames_D_pripause", Event.PAUSES),
              row("frames_D_pri_N", Event.PAUSES),
              row("D_pripause_N_1us_count", Event.PAUSE_MICROS),
              row("rx_pause_1us_count", Event.LINK_PAUSE_MICROS));
      default -> List.of();
    };
  }

  private static Row row(String pattern, Event event) {
    return new Row(pattern, event, Listed.ALWAYS);
  }
}
