package io.rdmamap.ethtool;

/** What a lane counts in each direction. All are cumulative. Later versions may add constants. */
public enum LaneMetric {
  /** Bytes of all traffic on the priority, RDMA or not. */
  BYTES,
  /** Packets of all traffic on the priority. */
  PACKETS,
  /** Pause frames. Intel's drivers count XON apart, and there these are the XOFF frames alone. */
  PAUSE_FRAMES,
  /** Time paused, in microseconds. Absent where the driver's unit is unknown. */
  PAUSE_MICROS,
  /** Changes between paused and running; which edges count is up to the driver. */
  PAUSE_TRANSITIONS,
  /** Packets dropped for lack of buffer. */
  DISCARDS
}
