package io.rdmamap.health;

import static io.rdmamap.health.Severity.DEGRADED;
import static io.rdmamap.health.Severity.FAILED;
import static io.rdmamap.health.Severity.NOTE;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.rdmamap.counter.Symptom;
import java.time.Duration;

/** The standard limits on counters. The catalogue says which counters show each symptom. */
final class CounterRules {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration HOUR = Duration.ofHours(1);
  private static final String CABLE = "reseat or replace the cable and its transceivers";
  private static final String LOSS =
      "look for drops on the path, and compare PFC and ECN settings with the switch's";

  /** Any rise is a note. A flood is a fault, unless an application alone could cause it. */
  private static final ImmutableList<CounterRule> EVERYDAY =
      ImmutableList.of(
          CounterRule.on("link-replays", Symptom.LINK_REPLAY)
              .anyIncrease(NOTE)
              .over(1_000, SECOND, DEGRADED)
              .advice("the link repaired these errors; if they keep coming, " + CABLE),
          CounterRule.on("fabric-drops", Symptom.FABRIC_DROP)
              .anyIncrease(NOTE)
              .over(100, SECOND, DEGRADED)
              .advice(
                  "look for a bad link further along the path, and for a flood of management queries"),
          CounterRule.on("retransmissions", Symptom.RETRANSMISSION)
              .anyIncrease(NOTE)
              .over(10_000, SECOND, DEGRADED)
              .advice(LOSS),
          CounterRule.on("work-errors", Symptom.WORK_FAILED)
              .anyIncrease(NOTE)
              .advice(
                  "check the applications' logs: a bad key or length, or a peer that exits, does this"),
          CounterRule.on("other-errors", Symptom.OTHER_ERROR)
              .anyIncrease(NOTE)
              .advice(
                  "no fault by itself: look at it if a job failed or was slow in this interval"));

  private static final ImmutableList<CounterRule> FAULTS =
      ImmutableList.of(
          // The link.
          CounterRule.on("link-flap", Symptom.LINK_DOWN)
              .anyIncrease(FAILED)
              .advice("check the switch's log for this port; " + CABLE),
          CounterRule.on("link-integrity", Symptom.LINK_INTEGRITY)
              .anyIncrease(FAILED)
              .advice(CABLE),
          CounterRule.on("link-recovery", Symptom.LINK_RECOVERY)
              .over(5, MINUTE, DEGRADED)
              .advice(CABLE),
          CounterRule.on("symbol-errors", Symptom.SYMBOL_ERROR)
              .over(120, HOUR, FAILED)
              .over(10, SECOND, DEGRADED)
              .advice(CABLE),
          CounterRule.on("rx-errors", Symptom.RECEIVE_ERROR)
              .over(10, SECOND, DEGRADED)
              .advice("check that both ends have one MTU; " + CABLE),
          CounterRule.on("tx-discards", Symptom.TRANSMIT_DISCARD)
              .over(100, SECOND, DEGRADED)
              .advice("check the switch port for congestion, and its MTU"),
          CounterRule.on("device-errors", Symptom.DEVICE_ERROR)
              .anyIncrease(DEGRADED)
              .advice("look for firmware, PCIe and IOMMU errors in the kernel log"),
          // The transport.
          CounterRule.on("ack-timeouts", Symptom.ACK_TIMEOUT)
              .over(1, SECOND, DEGRADED)
              .advice(LOSS),
          // A peer that dies, or a program that posts too few receives, raises these two on sound
          // hardware, and one crashed job must not drain its neighbours.
          CounterRule.on("retries-exceeded", Symptom.RETRIES_EXCEEDED)
              .anyIncrease(NOTE)
              .over(1, SECOND, DEGRADED)
              .advice("find the peer that stopped answering: the fault may be there"),
          CounterRule.on("receiver-not-ready", Symptom.RECEIVER_NOT_READY)
              .anyIncrease(NOTE)
              .over(1, SECOND, DEGRADED)
              .advice("check that the peer's application posts enough receives"),
          CounterRule.on("packet-loss", Symptom.PACKET_LOSS, Symptom.OUT_OF_BUFFER)
              .over(100, SECOND, DEGRADED)
              .advice(LOSS + "; out of buffer means too few posted receives"),
          CounterRule.on("slow-restart", Symptom.SLOW_RESTART)
              .over(10, SECOND, DEGRADED)
              .advice(LOSS),
          CounterRule.on("cm-retries", Symptom.CONNECTION_RETRY)
              .over(10, MINUTE, DEGRADED)
              .advice(
                  "check that the peer is up, and that both ends agree on VLAN, P_Key and RoCE version"),
          CounterRule.of("cm-rejects", "cm_rx_msgs/rej", "cm_tx_msgs/rej")
              .over(60, MINUTE, DEGRADED)
              .advice("check that the service is listening, and the size of its backlog"),
          // The fabric.
          CounterRule.on("congestion", Symptom.CONGESTION_SIGNAL)
              .over(10_000, SECOND, DEGRADED)
              .advice(
                  "look for many senders to one receiver, and check the switch's ECN thresholds"),
          CounterRule.on("tx-wait", Symptom.TRANSMIT_WAIT)
              .over(10_000_000, SECOND, DEGRADED)
              .advice("look for a slow receiver, or an oversubscribed link on the path"));

  static final ImmutableList<CounterRule> ALL =
      ImmutableList.copyOf(Iterables.concat(FAULTS, EVERYDAY));

  private CounterRules() {}

  /** Returns whether a rule's counters rise on sound hardware too, and so fill up in time. */
  static boolean isEveryday(String rule) {
    return EVERYDAY.stream().anyMatch(each -> each.name().equals(rule));
  }
}
