package io.rdmamap.netlink.internal.kernel;

import static com.google.common.collect.ImmutableList.toImmutableList;

import io.rdmamap.cable.Fec;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Gathers a netdev's FEC counts: netlink's, and then what only its driver's statistics have. */
final class FecCounts {
  enum Count {
    CORRECTED_BITS,
    CORRECTED_BLOCKS,
    UNCORRECTABLE_BLOCKS,
    SYMBOL_ERRORS,
    RECEIVED_BITS
  }

  private static final int MOST_LANES = 16;

  /** The names in {@code ethtool -S}, where # stands for a lane from 0. */
  private static final Map<String, Count> SPELLINGS =
      Map.of(
          // mlx5
          "rx_corrected_bits_phy", Count.CORRECTED_BITS,
          "rx_err_lane_#_phy", Count.CORRECTED_BITS,
          "rx_pcs_symbol_err_phy", Count.SYMBOL_ERRORS,
          "rx_bits_phy", Count.RECEIVED_BITS,
          // bnxt_en
          "rx_corrected_bits", Count.CORRECTED_BITS,
          "rx_fec_corrected_blocks", Count.CORRECTED_BLOCKS,
          "rx_fec_uncorrectable_blocks", Count.UNCORRECTABLE_BLOCKS,
          "rx_pcs_symbol_err", Count.SYMBOL_ERRORS,
          "rx_bits", Count.RECEIVED_BITS);

  /** A count of one lane from 1, or of the whole link as lane 0. */
  private record Slot(Count count, int lane) {}

  private static final Map<String, Slot> SLOTS = slots();

  private final Map<Slot, Long> values = new HashMap<>();
  private Optional<String> mode = Optional.empty();

  private static Map<String, Slot> slots() {
    Map<String, Slot> slots = new HashMap<>();
    SPELLINGS.forEach(
        (name, count) -> {
          for (int lane = 0; lane < MOST_LANES; lane++) {
            slots.put(
                name.replace("#", "" + lane), new Slot(count, name.contains("#") ? lane + 1 : 0));
          }
        });
    return slots;
  }

  void mode(String name) {
    mode = Optional.of(name);
  }

  void add(Count count, int lane, long value) {
    if (lane <= MOST_LANES) {
      values.putIfAbsent(new Slot(count, lane), value);
    }
  }

  void addStatistic(String name, long value) {
    Slot slot = SLOTS.get(name);
    if (slot != null) {
      values.putIfAbsent(slot, value);
    }
  }

  boolean isEmpty() {
    return mode.isEmpty() && values.isEmpty();
  }

  Fec toFec() {
    int lanes = values.keySet().stream().mapToInt(Slot::lane).max().orElse(0);
    return new Fec(
        mode,
        get(Count.CORRECTED_BITS, 0),
        get(Count.CORRECTED_BLOCKS, 0),
        get(Count.UNCORRECTABLE_BLOCKS, 0),
        get(Count.SYMBOL_ERRORS, 0),
        get(Count.RECEIVED_BITS, 0),
        IntStream.rangeClosed(1, lanes).mapToObj(this::lane).collect(toImmutableList()));
  }

  private Fec.Lane lane(int lane) {
    return new Fec.Lane(
        lane,
        get(Count.CORRECTED_BITS, lane),
        get(Count.CORRECTED_BLOCKS, lane),
        get(Count.UNCORRECTABLE_BLOCKS, lane));
  }

  private OptionalLong get(Count count, int lane) {
    Long value = values.get(new Slot(count, lane));
    return value == null ? OptionalLong.empty() : OptionalLong.of(value);
  }
}
