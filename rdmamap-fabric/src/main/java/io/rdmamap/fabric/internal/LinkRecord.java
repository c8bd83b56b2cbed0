package io.rdmamap.fabric.internal;

import java.util.List;

/** The administrator's record of one direction of a cable. All ports of a switch share its LID. */
public record LinkRecord(int fromLid, int fromPort, int toLid, int toPort) {
  private static final Table<LinkRecord> TABLE =
      new Table<>(
          0x20,
          6,
          record ->
              new LinkRecord(
                  record.getChar(0),
                  Byte.toUnsignedInt(record.get(2)),
                  record.getChar(4),
                  Byte.toUnsignedInt(record.get(3))));

  public static Request<List<LinkRecord>> all() {
    return TABLE.whole();
  }

  public static Request<List<LinkRecord>> from(int lid) {
    return TABLE.where(1, record -> record.putShort(0, (short) lid));
  }
}
