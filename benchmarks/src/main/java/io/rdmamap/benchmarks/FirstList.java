package io.rdmamap.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.rdmamap.RdmaDevices;
import io.rdmamap.device.RdmaDevice;
import java.util.List;

/** Times the first two calls of {@link RdmaDevices#list()} in this JVM, in microseconds. */
final class FirstList {
  private FirstList() {}

  public static void main(String[] args) {
    long start = System.nanoTime();
    List<RdmaDevice> devices = RdmaDevices.list();
    long first = System.nanoTime();
    List<RdmaDevice> again = RdmaDevices.list();
    long second = System.nanoTime();
    checkState(!devices.isEmpty() && devices.size() == again.size(), "no devices were listed");
    // Joining strings would load classes of its own.
    System.out.print((first - start) / 1000);
    System.out.print(" ");
    System.out.println((second - first) / 1000);
  }
}
