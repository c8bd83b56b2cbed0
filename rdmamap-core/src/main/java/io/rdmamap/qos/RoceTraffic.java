package io.rdmamap.qos;

import io.rdmamap.device.PortId;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A port's RoCE traffic, followed out through one netdev: this traffic class, so this DSCP, so this
 * priority, which is or is not lossless. It is what the settings imply; priority lanes show what
 * really happens.
 *
 * @param portId the port
 * @param netdev the physical netdev
 * @param origin what marks the traffic
 * @param trafficClass its traffic class, from 0 to 255
 * @param priority the priority that carries it
 * @param lossless whether this end pauses it rather than drop it, by PFC or global pause. The
 *     switch must too.
 * @param explanation the steps in words, up to the first that is unknown. The wording may change.
 */
public record RoceTraffic(
    PortId portId,
    String netdev,
    Origin origin,
    OptionalInt trafficClass,
    OptionalInt priority,
    Optional<Boolean> lossless,
    String explanation) {
  /** What marks the traffic. Later releases may add origins. */
  public enum Origin {
    /** The driver forces a class on all of it. */
    FORCED,
    /** The caller said which class the program sets. */
    PROGRAM,
    /** rdma_cm's default class, which programs that connect otherwise do not get. */
    RDMA_CM,
    /** No class is known, but DCB's application table gives RoCE a priority. */
    APPLICATION_TABLE,
    /** Nothing that could be read, so it is each program's choice. */
    UNKNOWN
  }

  /** Returns its DSCP, which is the class without the two bits of ECN. */
  public OptionalInt dscp() {
    return trafficClass().stream().map(value -> value >> 2).findAny();
  }
}
