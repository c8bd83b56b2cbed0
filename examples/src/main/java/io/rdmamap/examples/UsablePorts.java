package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.device.RdmaPort;
import java.util.List;

/** Application code that knows nothing of tests: it asks {@link RdmaDevices} directly. */
public final class UsablePorts {
  private UsablePorts() {}

  /** Returns the ports that can carry traffic, such as {@code mlx5_0/1}. */
  public static List<String> find() {
    return RdmaDevices.list().stream()
        .flatMap(device -> device.ports().stream())
        .filter(RdmaPort::isActive)
        .map(port -> port.id().toString())
        .toList();
  }

  /** Prints them. */
  public static void main(String[] args) {
    find().forEach(System.out::println);
  }
}
