package io.rdmamap.counter;

import io.rdmamap.counter.CounterInfo.Category;

/**
 * What is wrong when a counter rises, in the same words for every driver. Each counter that the
 * catalogue calls an error has one. Later releases may add symptoms, and give a counter of {@link
 * #OTHER_ERROR} a better one.
 */
public enum Symptom {
  /** The link went down. */
  LINK_DOWN,
  /** Physical errors or buffer overruns passed the link's own threshold. */
  LINK_INTEGRITY,
  /** The link retrained and stayed up. */
  LINK_RECOVERY,
  /** The link repaired an error by sending again, and nothing was lost. */
  LINK_REPLAY,
  /** Bits were wrong on a physical lane. */
  SYMBOL_ERROR,
  /** A packet arrived damaged, malformed or too long. */
  RECEIVE_ERROR,
  /** An outgoing packet was dropped. */
  TRANSMIT_DISCARD,
  /** A packet was damaged on an earlier hop or could not be forwarded, or management was lost. */
  FABRIC_DROP,
  /** A packet went missing, or arrived out of order. */
  PACKET_LOSS,
  /** Something was sent twice, by this port or its peer. */
  RETRANSMISSION,
  /** An acknowledgement did not come in time. */
  ACK_TIMEOUT,
  /** A request was given up because the peer never answered. */
  RETRIES_EXCEEDED,
  /** This port had no receive posted. */
  OUT_OF_BUFFER,
  /** The peer had no receive posted. */
  RECEIVER_NOT_READY,
  /** A work request was refused, failed or was flushed, which an application alone can cause. */
  WORK_FAILED,
  /** A completion queue overran. */
  CQ_OVERRUN,
  /** A message that sets up a connection had to be sent again. */
  CONNECTION_RETRY,
  /** The adapter or its firmware failed. */
  DEVICE_ERROR,
  /** An error that by itself says little of the hardware. */
  OTHER_ERROR,
  /** A packet was marked by a congested switch, or a congestion notification passed. */
  CONGESTION_SIGNAL,
  /** A sender restarted at a low rate. */
  SLOW_RESTART,
  /** Data had to wait for the link's flow control. */
  TRANSMIT_WAIT;

  Category category() {
    return switch (this) {
      case CONGESTION_SIGNAL, SLOW_RESTART, TRANSMIT_WAIT -> Category.CONGESTION;
      default -> Category.ERROR;
    };
  }
}
