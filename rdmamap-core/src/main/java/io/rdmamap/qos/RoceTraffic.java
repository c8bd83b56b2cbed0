package io.rdmamap.qos;

import com.google.auto.value.AutoValue;
import io.rdmamap.device.PortId;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A port's RoCE traffic, followed out through one netdev: this traffic class, so this DSCP, so this
 * priority, which is or is not lossless. It is what the settings imply; priority lanes show what
 * really happens.
 */
@AutoValue
public abstract class RoceTraffic {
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

  RoceTraffic() {}

  static RoceTraffic of(
      PortId port,
      String netdev,
      Origin origin,
      OptionalInt trafficClass,
      OptionalInt priority,
      Optional<Boolean> lossless,
      String explanation) {
    return new AutoValue_RoceTraffic(
        port, netdev, origin, trafficClass, priority, lossless, explanation);
  }

  /** The port. */
  public abstract PortId portId();

  /** The physical netdev. */
  public abstract String netdev();

  /** What marks the traffic. */
  public abstract Origin origin();

  /** Its traffic class, from 0 to 255. */
  public abstract OptionalInt trafficClass();

  /** Returns its DSCP, which is the class without the two bits of ECN. */
  public final OptionalInt dscp() {
    return trafficClass().stream().map(value -> value >> 2).findAny();
  }

  /** The priority that carries it. */
  public abstract OptionalInt priority();

  /**
   * Whether this end pauses it rather than drop it, by PFC or global pause. The switch must too.
   */
  public abstract Optional<Boolean> lossless();

  /** The steps in words, up to the first that is unknown. The wording may change. */
  public abstract String explanation();
}
