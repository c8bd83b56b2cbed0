package io.rdmamap.counter;

import com.google.auto.value.AutoValue;
import java.util.function.Function;

/**
 * Bytes and packets in each direction, in the same words for every driver. Bytes are plain bytes.
 *
 * @param <T> a {@link Reading}, a {@link Change}, or a {@link Total} of either
 */
@AutoValue
public abstract class Traffic<T> {
  Traffic() {}

  static <T> Traffic<T> of(Function<TrafficField, T> value) {
    return new AutoValue_Traffic<>(
        value.apply(TrafficField.RX_BYTES),
        value.apply(TrafficField.TX_BYTES),
        value.apply(TrafficField.RX_PACKETS),
        value.apply(TrafficField.TX_PACKETS));
  }

  /** Bytes received. */
  public abstract T rxBytes();

  /** Bytes sent. */
  public abstract T txBytes();

  /** Packets received. */
  public abstract T rxPackets();

  /** Packets sent. */
  public abstract T txPackets();

  final T get(TrafficField field) {
    return switch (field) {
      case RX_BYTES -> rxBytes();
      case TX_BYTES -> txBytes();
      case RX_PACKETS -> rxPackets();
      case TX_PACKETS -> txPackets();
    };
  }
}
