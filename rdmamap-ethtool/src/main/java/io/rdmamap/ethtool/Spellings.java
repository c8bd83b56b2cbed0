package io.rdmamap.ethtool;

import static io.rdmamap.ethtool.LaneMetric.BYTES;
import static io.rdmamap.ethtool.LaneMetric.DISCARDS;
import static io.rdmamap.ethtool.LaneMetric.PACKETS;
import static io.rdmamap.ethtool.LaneMetric.PAUSE_FRAMES;
import static io.rdmamap.ethtool.LaneMetric.PAUSE_MICROS;
import static io.rdmamap.ethtool.LaneMetric.PAUSE_TRANSITIONS;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import org.jspecify.annotations.Nullable;

/**
 * How each driver spells its per-priority statistics. Names match whole and need no driver name, so
 * an excerpt works.
 *
 * <p>Left out on purpose, because the index is not a priority: mlx5's {@code rx_prioN_buf_discard},
 * {@code _cong_discard} and {@code _marked} and i40e's {@code veb.tc_N} (traffic classes),
 * bnxt_en's {@code cosN} (queues), ixgbe's {@code tx_pb_N} (packet buffers) and cxgb4's {@code bgN}
 * (buffer groups). Because the driver documents no unit: mlx4's {@code pause_duration} and hns3's
 * {@code xoff_time}. And mlx5's {@code pause_ctrl_phy}, which is not documented to leave out PFC
 * frames, where {@code global_pause} does.
 */
final class Spellings {
  static final int PRIORITIES = 8;

  /** The slot after the lanes': link-level pause, which stops every priority. */
  static final int GLOBAL = PRIORITIES;

  /** Traffic that belongs to no lane, but to the whole of which each has a share. */
  static final int UNTAGGED = GLOBAL + 1;

  /**
   * What a name means.
   *
   * @param slot a priority, {@link #GLOBAL} or {@link #UNTAGGED}
   * @param aliased whether it repeats a counter that other priorities may repeat too
   */
  record Meaning(int slot, Direction direction, LaneMetric metric, boolean aliased) {}

  /** In a pattern D stands for rx and tx, and N for 0 to 7. */
  private record Row(String pattern, LaneMetric metric, int slotWithoutN, boolean aliased) {}

  private static final ImmutableList<Row> ROWS =
      ImmutableList.of(
          // mlx5
          row("D_prioN_bytes", BYTES),
          row("D_prioN_packets", PACKETS),
          row("D_prioN_pause", PAUSE_FRAMES),
          row("D_prioN_pause_duration", PAUSE_MICROS),
          row("rx_prioN_pause_transition", PAUSE_TRANSITIONS),
          row("rx_prioN_discards", DISCARDS),
          row("D_global_pause", PAUSE_FRAMES),
          row("D_global_pause_duration", PAUSE_MICROS),
          row("rx_global_pause_transition", PAUSE_TRANSITIONS),
          row("pause_ctrl_D", PAUSE_FRAMES), // all that older drivers have for the link
          // mlx4
          row("D_prio_N_bytes", BYTES),
          row("D_prio_N_packets", PACKETS),
          row("D_pause_prio_N", PAUSE_FRAMES),
          row("D_pause_transition_prio_N", PAUSE_TRANSITIONS),
          row("D_pause", PAUSE_FRAMES),
          row("D_pause_transition", PAUSE_TRANSITIONS),
          new Row("D_novlan_bytes", BYTES, UNTAGGED, false),
          new Row("D_novlan_packets", PACKETS, UNTAGGED, false),
          // bnxt_en; a priority's traffic is a copy of its queue's
          new Row("D_bytes_priN", BYTES, GLOBAL, true),
          new Row("D_packets_priN", PACKETS, GLOBAL, true),
          row("D_pfc_ena_frames_priN", PAUSE_FRAMES),
          row("pfc_priN_D_duration_us", PAUSE_MICROS),
          row("pfc_priN_D_transitions", PAUSE_TRANSITIONS),
          row("D_pause_frames", PAUSE_FRAMES), // also cxgb4 and qede
          // ice
          row("D_priority_N_xoff.nic", PAUSE_FRAMES),
          row("link_xoff_D.nic", PAUSE_FRAMES),
          // i40e, in the newer and the older form
          row("port.D_priority_N_xoff_D", PAUSE_FRAMES),
          row("port.D_priority_N_xoff", PAUSE_FRAMES),
          row("port.rx_priority_N_xon_2_xoff", PAUSE_TRANSITIONS),
          row("port.link_xoff_D", PAUSE_FRAMES),
          // ixgbe; the driver itself takes the index of a received XOFF for a priority
          row("rx_pb_N_pxoff", PAUSE_FRAMES),
          row("D_flow_control_xoff", PAUSE_FRAMES),
          // hns3
          row("mac_D_pfc_priN_pkt_num", PAUSE_FRAMES),
          row("mac_D_mac_pause_num", PAUSE_FRAMES),
          // cxgb4
          row("D_pppN_frames", PAUSE_FRAMES),
          // ionic; despite their name, the frames of a priority are PFC frames
          row("frames_D_pri_N", PAUSE_FRAMES),
          row("D_pripause_N_1us_count", PAUSE_MICROS),
          row("rx_pause_1us_count", PAUSE_MICROS),
          row("frames_D_pause", PAUSE_FRAMES));

  private static final ImmutableMap<String, Meaning> BY_NAME = expand();

  private Spellings() {}

  static @Nullable Meaning of(String name) {
    return BY_NAME.get(name);
  }

  /** Returns whether a name gives way to another of the same meaning, as it may count more. */
  static boolean isLastResort(String name) {
    return name.startsWith("pause_ctrl_");
  }

  /** A lane's statistic if the pattern has an N, else the link's. */
  private static Row row(String pattern, LaneMetric metric) {
    return new Row(pattern, metric, GLOBAL, false);
  }

  private static ImmutableMap<String, Meaning> expand() {
    var byName = ImmutableMap.<String, Meaning>builder();
    for (Row row : ROWS) {
      for (Direction direction : Direction.values()) {
        if (direction == Direction.TX && !row.pattern().contains("D")) {
          continue;
        }
        String name = row.pattern().replace("D", Ascii.toLowerCase(direction.name()));
        boolean perLane = name.contains("N");
        for (int n = 0; n < (perLane ? PRIORITIES : 1); n++) {
          byName.put(
              name.replace("N", Integer.toString(n)),
              new Meaning(
                  perLane ? n : row.slotWithoutN(), direction, row.metric(), row.aliased()));
        }
      }
    }
    return byName.build();
  }
}
