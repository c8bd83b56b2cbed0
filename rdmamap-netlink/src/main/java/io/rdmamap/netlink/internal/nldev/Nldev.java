package io.rdmamap.netlink.internal.nldev;

import io.rdmamap.netlink.internal.message.Query;

/** RDMA netlink's requests, and its numbers from the kernel's {@code rdma/rdma_netlink.h}. */
public final class Nldev {
  /** A message's type is this plus its command. */
  public static final int FIRST_TYPE = 5 << 10;

  // Commands.
  public static final int GET = 1;
  public static final int PORT_GET = 5;
  public static final int SYS_GET = 6;
  public static final int RES_GET = 9;
  public static final int QP_GET = 10;
  public static final int CM_ID_GET = 11;
  public static final int CQ_GET = 12;
  public static final int MR_GET = 13;
  public static final int STAT_GET = 17;

  // Attributes.
  public static final int DEV_INDEX = 1;
  public static final int DEV_NAME = 2;
  public static final int PORT_INDEX = 3;
  public static final int NODE_GUID = 6;
  public static final int SUMMARY = 15;
  public static final int SUMMARY_ENTRY = 16;
  public static final int SUMMARY_NAME = 17;
  public static final int SUMMARY_COUNT = 18;
  public static final int QP_TABLE = 19;
  public static final int QP_ENTRY = 20;
  public static final int LQPN = 21;
  public static final int RQPN = 22;
  public static final int RQ_PSN = 23;
  public static final int SQ_PSN = 24;
  public static final int TYPE = 26;
  public static final int STATE = 27;
  public static final int PID = 28;
  public static final int KERN_NAME = 29;
  public static final int CM_ID_TABLE = 30;
  public static final int CM_ID_ENTRY = 31;
  public static final int PS = 32;
  public static final int SRC_ADDR = 33;
  public static final int DST_ADDR = 34;
  public static final int CQ_TABLE = 35;
  public static final int CQ_ENTRY = 36;
  public static final int CQE = 37;
  public static final int USECNT = 38;
  public static final int MR_TABLE = 40;
  public static final int MR_ENTRY = 41;
  public static final int MRLEN = 45;
  public static final int NDEV_INDEX = 50;
  public static final int NDEV_NAME = 51;
  public static final int PDN = 60;
  public static final int CQN = 61;
  public static final int MRN = 62;
  public static final int CM_IDN = 63;
  public static final int CTXN = 64;
  public static final int NETNS_MODE = 66;
  public static final int HW_COUNTERS = 80;
  public static final int HW_COUNTER = 81;
  public static final int HW_COUNTER_NAME = 82;
  public static final int HW_COUNTER_VALUE = 83;
  public static final int DRIVER_DETAILS = 97;

  private Nldev() {}

  public static Query dump(int command) {
    return Query.dump(FIRST_TYPE + command);
  }

  public static Query dump(int command, KernelDevice device) {
    return dump(command).with(DEV_INDEX, (int) device.index());
  }

  public static Query single(int command) {
    return Query.single(FIRST_TYPE + command);
  }

  /** Since Linux 6.10 only such a request has a driver's own queue pairs, as EFA's SRD. */
  public static Query withDriverDetails(Query query) {
    return query.with(DRIVER_DETAILS, new byte[] {1});
  }

  public static Query single(int command, KernelDevice device) {
    return single(command).with(DEV_INDEX, (int) device.index());
  }
}
