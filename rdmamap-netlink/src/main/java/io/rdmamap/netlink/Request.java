package io.rdmamap.netlink;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A request that only reads. A device or port of {@link #NONE} is left out of it. */
record Request(int command, boolean isDump, long device, int port) {
  static final int HEADER = 16;

  private static final int NONE = -1;
  private static final int NLDEV = 5 << 10;
  private static final int REQUEST = 0x1;
  private static final int DUMP = 0x300;

  static Request dump(int command) {
    return new Request(command, true, NONE, NONE);
  }

  static Request dump(int command, KernelDevice device) {
    return new Request(command, true, device.index(), NONE);
  }

  static Request single(int command) {
    return new Request(command, false, NONE, NONE);
  }

  static Request single(int command, KernelDevice device, int port) {
    return new Request(command, false, device.index(), port);
  }

  int type() {
    return NLDEV + command;
  }

  byte[] encode(int sequence) {
    int length = HEADER + (device == NONE ? 0 : 8) + (port == NONE ? 0 : 8);
    ByteBuffer out = ByteBuffer.allocate(length).order(ByteOrder.nativeOrder());
    out.putInt(length).putShort((short) type());
    out.putShort((short) (isDump ? REQUEST | DUMP : REQUEST)).putInt(sequence).putInt(0);
    if (device != NONE) {
      out.putShort((short) 8).putShort((short) Nldev.DEV_INDEX).putInt((int) device);
    }
    if (port != NONE) {
      out.putShort((short) 8).putShort((short) Nldev.PORT_INDEX).putInt(port);
    }
    return out.array();
  }
}
