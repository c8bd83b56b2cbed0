package io.rdmamap.benchmarks;

import io.rdmamap.fleet.FleetComparison;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;

/** Times {@link FleetComparison} at several sizes. Each profile is parsed anew, as if shipped. */
final class FleetScaling {
  private FleetScaling() {}

  public static void main(String[] args) {
    String usual;
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      usual = HostProfile.read(fake.host()).toString();
    }
    IntFunction<String> odd = n -> usual.replaceFirst("(firmwareVersion = ).*", "$1v" + n);
    System.out.println("odd hosts  hosts     ms  us/host  against 1,000  heap MiB");
    measure("1 in 100", n -> n % 100 == 99 ? odd.apply(n) : usual);
    measure("all", odd);
  }

  private static void measure(String name, IntFunction<String> text) {
    double first = 0;
    for (int size : List.of(1_000, 10_000, 20_000)) {
      Map<String, HostProfile> hosts = new LinkedHashMap<>();
      for (int n = 0; n < size; n++) {
        hosts.put("node" + n, HostProfile.parse(text.apply(n)));
      }
      double[] millis = new double[Math.max(7, 60_000 / size)];
      FleetComparison fleet = FleetComparison.of(hosts);
      for (int i = 0; i < millis.length; i++) {
        long start = System.nanoTime();
        fleet = FleetComparison.of(hosts);
        millis[i] = (System.nanoTime() - start) / 1e6;
      }
      Arrays.sort(millis);
      double each = millis[millis.length / 2] * 1000 / size;
      first = first == 0 ? each : first;
      ManagementFactory.getMemoryMXBean().gc();
      System.out.printf(
          Locale.ROOT,
          "%-8s  %6d  %5.0f  %7.1f  %13.2f  %8d  (%d of %d odd)%n",
          name,
          size,
          each * size / 1000,
          each,
          each / first,
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
          fleet.differences().keySet().size(),
          hosts.size());
    }
  }
}
