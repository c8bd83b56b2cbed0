package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.placement.ContainerDevices;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/** Prints the arguments of {@code docker run} that give a container the named RDMA devices. */
public final class GiveContainerDevices {
  private GiveContainerDevices() {}

  public static void main(String[] args) {
    arguments(RdmaDevices.host(), List.of(args), System.err).forEach(System.out::println);
  }

  static List<String> arguments(RdmaHost host, List<String> names, PrintStream warnings) {
    List<RdmaDevice> devices = new ArrayList<>();
    for (String name : names) {
      devices.add(
          host.device(name)
              .orElseThrow(() -> new IllegalArgumentException("no RDMA device " + name)));
    }
    ContainerDevices needs = ContainerDevices.of(devices);
    needs.missing().forEach(warnings::println);
    return needs.nodes().stream()
        .filter(CharDevice::isPresent)
        .map(node -> "--device=" + node.path())
        .toList();
  }
}
