package io.rdmamap.benchmarks;

import io.rdmamap.RdmaDevices;

/** Prints the nanoseconds that this JVM's first {@link RdmaDevices#list()} takes. */
final class FirstList {
  private FirstList() {}

  public static void main(String[] args) {
    long start = System.nanoTime();
    int devices = RdmaDevices.list().size();
    System.out.println(System.nanoTime() - start);
    System.exit(devices > 0 ? 0 : 1);
  }
}
