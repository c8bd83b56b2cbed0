package io.rdmamap.testkit.netlink;

/** The attribute types that the simulated kernel sends. */
final class Attribute {
  static final int DEV_INDEX = 1;
  static final int DEV_NAME = 2;
  static final int PORT_INDEX = 3;
  static final int SUMMARY = 15;
  static final int QP_TABLE = 19;
  static final int LQPN = 21;
  static final int RQPN = 22;
  static final int RQ_PSN = 23;
  static final int SQ_PSN = 24;
  static final int TYPE = 26;
  static final int STATE = 27;
  static final int PID = 28;
  static final int KERN_NAME = 29;
  static final int CM_ID_TABLE = 30;
  static final int PS = 32;
  static final int SRC_ADDR = 33;
  static final int DST_ADDR = 34;
  static final int CQ_TABLE = 35;
  static final int CQE = 37;
  static final int USECNT = 38;
  static final int MR_TABLE = 40;
  static final int MRLEN = 45;
  static final int NDEV_INDEX = 50;
  static final int NDEV_NAME = 51;
  static final int PDN = 60;
  static final int CQN = 61;
  static final int MRN = 62;
  static final int CM_IDN = 63;
  static final int CTXN = 64;
  static final int NETNS_MODE = 66;
  static final int HW_COUNTERS = 80;

  private Attribute() {}
}
