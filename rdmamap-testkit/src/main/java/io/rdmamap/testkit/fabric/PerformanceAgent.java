package io.rdmamap.testkit.fabric;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import io.rdmamap.testkit.fabric.FakeNode.Counters;
import java.nio.ByteBuffer;

/** Answers Get for ClassPortInfo, PortCounters and PortCountersExtended. */
final class PerformanceAgent {
  /** In the order of PortCountersExtended. */
  static final ImmutableList<String> NAMES =
      ImmutableList.of(
          "port_xmit_data",
          "port_rcv_data",
          "port_xmit_packets",
          "port_rcv_packets",
          "unicast_xmit_packets",
          "unicast_rcv_packets",
          "multicast_xmit_packets",
          "multicast_rcv_packets",
          "symbol_error",
          "link_error_recovery",
          "link_downed",
          "port_rcv_errors",
          "port_rcv_remote_physical_errors",
          "port_rcv_switch_relay_errors",
          "port_xmit_discards",
          "port_xmit_constraint_errors",
          "port_rcv_constraint_errors",
          "local_link_integrity_errors",
          "excessive_buffer_overrun_errors",
          "VL15_dropped",
          "port_xmit_wait");

  private static final int TRAFFIC = 8;
  private static final int DATA = 64;
  private static final int ALL_PORTS = 255;

  private PerformanceAgent() {}

  static int indexOf(String name) {
    checkArgument(NAMES.contains(name), "no counter %s; there is %s", name, NAMES);
    return NAMES.indexOf(name);
  }

  static ByteBuffer answer(FakeNodePort address, byte[] request) {
    FakeNode node = address.node;
    ByteBuffer reply = ByteBuffer.wrap(request.clone());
    ByteBuffer data = reply.slice(DATA, reply.limit() - DATA);
    int attribute = reply.getChar(16);
    int select = Byte.toUnsignedInt(data.get(1));
    boolean basic = node.counters == Counters.BASIC;
    boolean wideErrors = node.counters == Counters.EXTENDED_ERRORS;
    if (attribute == 0x01) {
      data.putShort(2, (short) (basic ? 0 : node.isSwitch ? 0x1300 : 0x1200));
      data.putInt(4, wideErrors ? 2 << 5 : 0);
    } else if (node.isSwitch && select > node.portCount() && (basic || select != ALL_PORTS)) {
      reply.putShort(4, (short) 0x1c);
    } else if (attribute == 0x12) {
      narrow(values(address, select), data);
    } else if (attribute == 0x1d && !basic) {
      data.position(8)
          .asLongBuffer()
          .put(values(address, select), 0, wideErrors ? NAMES.size() : TRAFFIC);
    } else {
      reply.putShort(4, (short) 0x0c);
    }
    return reply;
  }

  /** Like mlx5, an adapter answers for the port that was addressed, whichever is selected. */
  private static long[] values(FakeNodePort address, int select) {
    FakeNode node = address.node;
    int first = !node.isSwitch ? address.number : select == ALL_PORTS ? 1 : select;
    int last = node.isSwitch && select == ALL_PORTS ? node.portCount() : first;
    long[] values = new long[NAMES.size()];
    for (int number = first; number <= last; number++) {
      FakeNodePort port = node.port(number);
      for (int i = 0; port.hasCounted() && i < values.length; i++) {
        values[i] += port.counter(i);
      }
    }
    return values;
  }

  private static void narrow(long[] values, ByteBuffer data) {
    data.position(4)
        .putShort((short) capped(values[8], 16))
        .put((byte) capped(values[9], 8))
        .put((byte) capped(values[10], 8));
    for (int i = 11; i <= 14; i++) {
      data.putShort((short) capped(values[i], 16));
    }
    data.put((byte) capped(values[15], 8))
        .put((byte) capped(values[16], 8))
        .put(19, (byte) (capped(values[17], 4) << 4 | capped(values[18], 4)))
        .position(22)
        .putShort((short) capped(values[19], 16));
    for (int i : new int[] {0, 1, 2, 3, 20}) {
      data.putInt((int) capped(values[i], 32));
    }
  }

  private static long capped(long unsigned, int bits) {
    return unsigned >>> bits == 0 ? unsigned : (1L << bits) - 1;
  }
}
