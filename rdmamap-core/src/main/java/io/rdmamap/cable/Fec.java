package io.rdmamap.cable;

import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A link's forward error correction, with what it has counted since the driver was loaded. The
 * counts are unsigned, and each is empty where the driver does not keep it.
 *
 * @param mode {@code RS}, {@code LLRS}, {@code BaseR} or {@code Off}; empty if the driver does not
 *     say
 * @param correctedBits bits that were repaired
 * @param correctedBlocks blocks in which something was repaired
 * @param uncorrectableBlocks blocks that were beyond repair
 * @param symbolErrors symbols that were still wrong after correction
 * @param receivedBits all bits that came in, idle ones too
 * @param lanes the counts of each electrical lane
 */
public record Fec(
    Optional<String> mode,
    OptionalLong correctedBits,
    OptionalLong correctedBlocks,
    OptionalLong uncorrectableBlocks,
    OptionalLong symbolErrors,
    OptionalLong receivedBits,
    ImmutableList<Lane> lanes) {
  /**
   * One lane's share of the counts.
   *
   * @param lane from 1, where ethtool counts these from 0
   * @param correctedBits bits that were repaired
   * @param correctedBlocks blocks in which something was repaired
   * @param uncorrectableBlocks blocks that were beyond repair
   */
  public record Lane(
      int lane,
      OptionalLong correctedBits,
      OptionalLong correctedBlocks,
      OptionalLong uncorrectableBlocks) {}
}
