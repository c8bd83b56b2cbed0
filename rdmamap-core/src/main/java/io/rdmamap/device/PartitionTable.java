package io.rdmamap.device;

import com.google.common.collect.ImmutableList;
import java.util.HexFormat;

/**
 * A port's P_Key table.
 *
 * @param keys the slots in use, by index. An iWARP port has none.
 * @param problems the slots that could not be read
 */
public record PartitionTable(ImmutableList<Key> keys, ImmutableList<Problem> problems) {

  /**
   * A slot of a port's P_Key table that is in use.
   *
   * @param index the slot's number
   * @param key the 16-bit key, membership bit included
   */
  public record Key(int index, int key) {
    private static final int FULL_MEMBER = 0x8000;

    /** Returns the partition: the key without its membership bit. */
    public int partition() {
      return key & ~FULL_MEMBER;
    }

    /** Returns whether the port may talk to limited members too. */
    public boolean isFullMember() {
      return (key & FULL_MEMBER) != 0;
    }

    /** Returns, for example, {@code 0=0xffff}. */
    @Override
    public String toString() {
      return index + "=0x" + HexFormat.of().toHexDigits((short) key);
    }
  }
}
