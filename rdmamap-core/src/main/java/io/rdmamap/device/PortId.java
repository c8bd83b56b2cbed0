package io.rdmamap.device;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Joiner;
import com.google.common.primitives.Ints;
import io.rdmamap.internal.name.NaturalOrder;
import java.util.Collection;

/**
 * Names one port of one device.
 *
 * @param device the device's name, such as {@code mlx5_0}
 * @param number the port's number: from 1, or 0 on a switch
 */
public record PortId(String device, int number) implements Comparable<PortId> {
  /** Checks that there is a device name and that the number is not negative. */
  public PortId {
    checkArgument(!device.isEmpty(), "a port needs a device name");
    checkArgument(number >= 0, "a port number is not negative: %s", number);
  }

  /**
   * Parses {@code mlx5_0/1} or {@code mlx5_0:1}.
   *
   * @throws IllegalArgumentException if the text is neither
   */
  public static PortId parse(String text) {
    int split = Math.max(text.lastIndexOf('/'), text.lastIndexOf(':'));
    Integer number = split > 0 ? Ints.tryParse(text.substring(split + 1)) : null;
    if (number == null) {
      throw new IllegalArgumentException("expected a port such as mlx5_0/1, not \"" + text + "\"");
    }
    return new PortId(text.substring(0, split), number);
  }

  /** Returns the exception for asking for this port where only the given ones exist. */
  public IllegalArgumentException notAmong(Collection<PortId> existing) {
    String others =
        existing.isEmpty() ? "there are none" : "the ports are " + Joiner.on(", ").join(existing);
    return new IllegalArgumentException("no port " + this + ": " + others);
  }

  @Override
  public int compareTo(PortId other) {
    int order = NaturalOrder.INSTANCE.compare(device, other.device);
    return order != 0 ? order : Integer.compare(number, other.number);
  }

  /** Returns {@code mlx5_0/1}, as the {@code rdma} tool spells a port. */
  @Override
  public String toString() {
    return device + "/" + number;
  }
}
