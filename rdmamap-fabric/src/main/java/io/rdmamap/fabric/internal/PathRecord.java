package io.rdmamap.fabric.internal;

import java.util.List;

/** The administrator's word on how two ports can talk: in which partition, and on which level. */
public record PathRecord(int key, int serviceLevel) {
  private static final int LIDS = 0b11 << 4;
  private static final int REVERSIBLE_AND_COUNT = 0b11 << 11;
  private static final Table<PathRecord> TABLE =
      new Table<>(0x35, 64, record -> new PathRecord(record.getChar(50), record.get(53) & 0xf));

  /** Asks for one path that also carries the reply. */
  public static Request<List<PathRecord>> between(int fromLid, int toLid) {
    return TABLE.where(
        LIDS | REVERSIBLE_AND_COUNT,
        record ->
            record.putShort(40, (short) toLid).putShort(42, (short) fromLid).put(49, (byte) 0x81));
  }
}
