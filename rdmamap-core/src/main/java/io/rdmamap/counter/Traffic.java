package io.rdmamap.counter;

import java.util.function.Function;

/**
 * Bytes and packets in each direction, in the same words for every driver. Bytes are plain bytes.
 *
 * @param <T> a {@link Reading}, a {@link Change}, or a {@link Total} of either
 * @param rxBytes bytes received
 * @param txBytes bytes sent
 * @param rxPackets packets received
 * @param txPackets packets sent
 */
public record Traffic<T>(T rxBytes, T txBytes, T rxPackets, T txPackets) {
  static <T> Traffic<T> of(Function<TrafficField, T> value) {
    return new Traffic<>(
        value.apply(TrafficField.RX_BYTES),
        value.apply(TrafficField.TX_BYTES),
        value.apply(TrafficField.RX_PACKETS),
        value.apply(TrafficField.TX_PACKETS));
  }

  T get(TrafficField field) {
    return switch (field) {
      case RX_BYTES -> rxBytes();
      case TX_BYTES -> txBytes();
      case RX_PACKETS -> rxPackets();
      case TX_PACKETS -> txPackets();
    };
  }
}
