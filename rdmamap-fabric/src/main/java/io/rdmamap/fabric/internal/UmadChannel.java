package io.rdmamap.fabric.internal;

import io.rdmamap.fabric.internal.MadTransport.Datagram;
import io.rdmamap.internal.linux.Descriptor;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.internal.linux.SystemCallException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** One open umad node, with the framing of {@code struct ib_user_mad}. */
final class UmadChannel implements MadTransport.Channel {
  /** Selects the header of 64 bytes, and must come first. */
  private static final int ENABLE_PKEY = 0x1b03;

  /** PowerPC numbers the directions of an ioctl otherwise, but both together come to the same. */
  private static final int REGISTER_AGENT = 0xc01c1b01;

  private static final int HEADER = 64;
  private static final int STATUS = 4;
  private static final int TIMEOUT = 8;
  private static final int LENGTH = 16;
  private static final int QUEUE_PAIR = 20;
  private static final int Q_KEY = 24;
  private static final int LID = 28;
  private static final int SERVICE_LEVEL = 30;
  private static final int KEY_INDEX = 56;
  private static final int GENERAL_SERVICES_KEY = 0x80010000;

  /** Over twice the port records of a subnet that has used all its LIDs. */
  private static final int LONGEST_REPLY = 64 << 20;

  private final Descriptor descriptor;
  private final int administratorAgent;
  private final int performanceAgent;
  private @Nullable SystemCallException broken;

  private UmadChannel(Descriptor descriptor) throws SystemCallException {
    this.descriptor = descriptor;
    descriptor.ioctl(ENABLE_PKEY, new byte[0]);
    administratorAgent = register(Request.Service.ADMINISTRATOR, 1);
    performanceAgent = register(Request.Service.PERFORMANCE, 0);
  }

  static UmadChannel open(String path) throws SystemCallException {
    Descriptor descriptor = Descriptor.open(path);
    try {
      return new UmadChannel(descriptor);
    } catch (SystemCallException e) {
      descriptor.close();
      throw e;
    }
  }

  /** The method mask stays empty, so the agent gets replies only, and nobody else's requests. */
  private int register(Request.Service service, int rmppVersion) throws SystemCallException {
    ByteBuffer request = ByteBuffer.allocate(28).order(ByteOrder.nativeOrder());
    request.put(20, (byte) 1).put(21, service.managementClass).put(22, service.version);
    descriptor.ioctl(REGISTER_AGENT, request.put(26, (byte) rmppVersion).array());
    return request.getInt(0);
  }

  Descriptor descriptor() {
    return descriptor;
  }

  @Override
  public void send(Route route, byte[] mad, int timeoutMillis) throws SystemCallException {
    if (broken != null) {
      throw broken;
    }
    boolean performance = mad[Request.CLASS] == Request.Service.PERFORMANCE.managementClass;
    ByteBuffer packet = ByteBuffer.allocate(HEADER + mad.length).order(ByteOrder.nativeOrder());
    packet.putInt(0, performance ? performanceAgent : administratorAgent);
    packet.putShort(KEY_INDEX, (short) route.keyIndex());
    packet.putInt(TIMEOUT, timeoutMillis).order(ByteOrder.BIG_ENDIAN);
    packet.putInt(QUEUE_PAIR, 1).putInt(Q_KEY, GENERAL_SERVICES_KEY);
    packet.putShort(LID, (short) route.lid()).put(SERVICE_LEVEL, (byte) route.serviceLevel());
    descriptor.write(packet.put(HEADER, mad).array(), packet.capacity());
  }

  @Nullable Datagram read() throws SystemCallException {
    byte[] packet = new byte[HEADER + Request.SIZE];
    int size;
    try {
      size = descriptor.read(packet);
    } catch (SystemCallException e) {
      int needed = ByteBuffer.wrap(packet).order(ByteOrder.nativeOrder()).getInt(LENGTH);
      if (e.errno() != Errno.ENOSPC || needed <= packet.length || needed > LONGEST_REPLY) {
        throw e;
      }
      packet = new byte[needed];
      size = descriptor.read(packet);
    }
    if (size < HEADER) {
      return null;
    }
    ByteBuffer bytes = ByteBuffer.wrap(packet);
    return new Datagram(
        this, bytes.getChar(LID), bytes.getInt(STATUS) != 0, bytes.slice(HEADER, size - HEADER));
  }

  void close(SystemCallException cause) {
    broken = cause;
    descriptor.close();
  }
}
