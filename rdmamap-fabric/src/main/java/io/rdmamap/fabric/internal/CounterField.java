package io.rdmamap.fabric.internal;

import static io.rdmamap.fabric.internal.CounterField.Family.CAST;
import static io.rdmamap.fabric.internal.CounterField.Family.ERROR;
import static io.rdmamap.fabric.internal.CounterField.Family.TRAFFIC;
import static io.rdmamap.fabric.internal.CounterField.Family.WAIT;

import com.google.common.collect.ImmutableList;
import java.nio.ByteBuffer;

/**
 * One counter, under sysfs's name.
 *
 * @param bit where it begins in PortCounters
 * @param bits its width there; 0 if it is not there
 * @param word which 64 bits of PortCountersExtended hold it
 */
record CounterField(String name, Family family, int bit, int bits, int word) {
  /** Counters that agents have, or widen, together. */
  enum Family {
    ERROR,
    WAIT,
    TRAFFIC,
    CAST
  }

  /** In the order of their names, as a {@code CounterSet} keeps them. */
  static final ImmutableList<CounterField> ALL =
      ImmutableList.of(
          new CounterField("VL15_dropped", ERROR, 176, 16, 20),
          new CounterField("excessive_buffer_overrun_errors", ERROR, 156, 4, 19),
          new CounterField("link_downed", ERROR, 56, 8, 11),
          new CounterField("link_error_recovery", ERROR, 48, 8, 10),
          new CounterField("local_link_integrity_errors", ERROR, 152, 4, 18),
          new CounterField("multicast_rcv_packets", CAST, 0, 0, 8),
          new CounterField("multicast_xmit_packets", CAST, 0, 0, 7),
          new CounterField("port_rcv_constraint_errors", ERROR, 136, 8, 17),
          new CounterField("port_rcv_data", TRAFFIC, 224, 32, 2),
          new CounterField("port_rcv_errors", ERROR, 64, 16, 12),
          new CounterField("port_rcv_packets", TRAFFIC, 288, 32, 4),
          new CounterField("port_rcv_remote_physical_errors", ERROR, 80, 16, 13),
          new CounterField("port_rcv_switch_relay_errors", ERROR, 96, 16, 14),
          new CounterField("port_xmit_constraint_errors", ERROR, 128, 8, 16),
          new CounterField("port_xmit_data", TRAFFIC, 192, 32, 1),
          new CounterField("port_xmit_discards", ERROR, 112, 16, 15),
          new CounterField("port_xmit_packets", TRAFFIC, 256, 32, 3),
          new CounterField("port_xmit_wait", WAIT, 320, 32, 21),
          new CounterField("symbol_error", ERROR, 32, 16, 9),
          new CounterField("unicast_rcv_packets", CAST, 0, 0, 6),
          new CounterField("unicast_xmit_packets", CAST, 0, 0, 5));

  long narrow(ByteBuffer data) {
    return (data.getLong(bit / Byte.SIZE) << (bit % Byte.SIZE)) >>> (Long.SIZE - bits);
  }

  long wide(ByteBuffer data) {
    return data.getLong(word * Long.BYTES);
  }

  long narrowCeiling() {
    return (1L << bits) - 1;
  }
}
