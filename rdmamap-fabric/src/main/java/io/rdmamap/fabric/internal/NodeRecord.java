package io.rdmamap.fabric.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.device.Guid;
import java.nio.ByteBuffer;
import java.util.List;

/** The administrator's record of one port that has a LID: an adapter's, or a switch's port 0. */
public record NodeRecord(
    int lid,
    int type,
    int portCount,
    Guid systemImageGuid,
    Guid nodeGuid,
    Guid portGuid,
    int port,
    String description) {
  private static final int SWITCH = 2;
  private static final int LAST_UNICAST_LID = 0xbfff;
  private static final int NODE_GUID = 16;
  private static final int PORT_GUID = 24;
  private static final int DESCRIPTION = 44;
  private static final Table<NodeRecord> TABLE = new Table<>(0x11, 108, NodeRecord::decode);

  public static Request<List<NodeRecord>> all() {
    return TABLE.whole();
  }

  public static Request<List<NodeRecord>> atLid(int lid) {
    return TABLE.where(1, record -> record.putShort(0, (short) lid));
  }

  public static Request<List<NodeRecord>> ofNode(Guid guid) {
    return TABLE.where(1 << 7, record -> record.putLong(NODE_GUID, guid.bits()));
  }

  public static Request<List<NodeRecord>> ofPort(Guid guid) {
    return TABLE.where(1 << 8, record -> record.putLong(PORT_GUID, guid.bits()));
  }

  /** Returns whether a LID addresses one port. */
  public static boolean isUnicast(int lid) {
    return lid >= 1 && lid <= LAST_UNICAST_LID;
  }

  private static NodeRecord decode(ByteBuffer record) {
    int length = 0;
    while (DESCRIPTION + length < record.limit() && record.get(DESCRIPTION + length) != 0) {
      length++;
    }
    int type = Byte.toUnsignedInt(record.get(6));
    return new NodeRecord(
        record.getChar(0),
        type,
        Byte.toUnsignedInt(record.get(7)),
        new Guid(record.getLong(8)),
        new Guid(record.getLong(NODE_GUID)),
        new Guid(record.getLong(PORT_GUID)),
        // For a switch, some managers give the port through which they first reached it.
        type == SWITCH ? 0 : Byte.toUnsignedInt(record.get(40)),
        UTF_8.decode(record.slice(DESCRIPTION, length)).toString().strip());
  }

  public boolean isSwitch() {
    return type == SWITCH;
  }

  /** Returns whether it names a port that can exist, at an address that can be asked. */
  public boolean isSound() {
    return isUnicast(lid)
        && !nodeGuid.isZero()
        && portCount < CounterLayout.ALL_PORTS
        && (isSwitch() || (port >= 1 && port <= portCount));
  }
}
