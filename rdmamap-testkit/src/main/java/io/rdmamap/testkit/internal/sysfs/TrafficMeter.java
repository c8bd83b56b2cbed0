package io.rdmamap.testkit.internal.sysfs;

import com.google.common.collect.ImmutableList;

/** Turns one direction's traffic into whichever counters the port's driver has. */
public final class TrafficMeter {
  private static final int MTU = 4096;

  /** A pair of counter files, and the bytes in their unit; 0 counts packets. */
  private record Row(String rx, String tx, int unit) {
    static Row of(String pattern, String rx, String tx, int unit) {
      return new Row(pattern.replace("*", rx), pattern.replace("*", tx), unit);
    }
  }

  private static final ImmutableList<Row> ROWS =
      ImmutableList.of(
          Row.of("counters/port_*_data", "rcv", "xmit", 4),
          Row.of("counters/port_*_packets", "rcv", "xmit", 0),
          Row.of("counters/unicast_*_packets", "rcv", "xmit", 0),
          Row.of("counters_ext/port_*_data_64", "rcv", "xmit", 4),
          Row.of("counters_ext/port_*_packets_64", "rcv", "xmit", 0),
          Row.of("hw_counters/*_bytes", "rx", "tx", 1),
          Row.of("hw_counters/*_pkts", "rx", "tx", 0),
          Row.of("hw_counters/*_roce_only_bytes", "rx", "tx", 1),
          Row.of("hw_counters/*_roce_only_pkts", "rx", "tx", 0),
          Row.of("hw_counters/*_packets", "rx", "tx", 0),
          Row.of("hw_counters/*_rdma_ucast_bytes", "rx", "tx", 1),
          Row.of("hw_counters/*_rdma_ucast_pkts", "rx", "tx", 0),
          Row.of("hw_counters/ip4*Octets", "In", "Out", 1),
          Row.of("hw_counters/ip4*Pkts", "In", "Out", 0),
          Row.of("hw_counters/*_pkts", "rcvd", "sent", 0),
          Row.of("hw_counters/*_bytes_cnt", "rx", "tx", 1),
          Row.of("hw_counters/*_packets_cnt", "rx", "tx", 0),
          Row.of("hw_counters/*_pkt", "rx", "tx", 0),
          Row.of("hw_counters/*Words", "Rx", "Tx", 4),
          Row.of("hw_counters/*Pkt", "Rx", "Tx", 0));

  private final boolean rx;

  /** Bytes so far, modulo the MTU: what a counter of words or flits has not yet counted. */
  private long remainder;

  public TrafficMeter(boolean rx) {
    this.rx = rx;
  }

  public static long packetsIn(long bytes) {
    return bytes / MTU + (bytes % MTU == 0 ? 0 : 1);
  }

  public void count(CounterFiles files, String driver, long bytes, long packets) {
    for (Row row : ROWS) {
      // hfi1 reports flits of 8 bytes where others report words of 4.
      int unit =
          row.unit() == 4 && driver.equals("hfi1") && row.rx().endsWith("data") ? 8 : row.unit();
      long amount = unit == 0 ? packets : bytes / unit + (bytes % unit + remainder % unit) / unit;
      files.advanceIfPresent(rx ? row.rx() : row.tx(), amount);
    }
    remainder = (remainder + bytes % MTU) % MTU;
  }
}
