package io.rdmamap.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.math.Quantiles;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PciAddress;
import io.rdmamap.job.Allocator;
import io.rdmamap.job.Lease;
import io.rdmamap.job.Share;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times shares and leases beside the reading that they need, on hosts written to a folder. */
final class LeaseScaling {
  private static final int ROUNDS = 15;

  private LeaseScaling() {}

  public static void main(String[] args) {
    System.out.println("ports  job                     median ms  ratio to the reading");
    for (int ports : List.of(8, 128)) {
      RdmaHost host = make(ports, Path.of(args[0], "ports" + ports));
      List<PciAddress> first = List.of(host.gpus().get(0).address());
      Allocator allocator = Allocator.of(host);
      Lease held = allocator.acquire(2);
      Map<String, Runnable> jobs = new LinkedHashMap<>();
      jobs.put(
          "rails() and gpus()",
          () -> checkState(host.rails().usable().size() == host.gpus().size()));
      jobs.put("Share.of, 1 GPU", () -> checkState(Share.of(host, first).ports().size() == 1));
      jobs.put("acquire(2) and close", () -> allocator.acquire(2).close());
      jobs.put("acquire(half) and close", () -> allocator.acquire(ports / 2).close());
      jobs.put("usage() of 2 ports", () -> checkState(held.usage().isComplete()));

      ListMultimap<String, Double> millis =
          MultimapBuilder.linkedHashKeys().arrayListValues().build();
      for (int round = -1280 / ports; round < ROUNDS; round++) {
        for (Map.Entry<String, Runnable> job : jobs.entrySet()) {
          long start = System.nanoTime();
          job.getValue().run();
          if (round >= 0) {
            millis.put(job.getKey(), (System.nanoTime() - start) / 1e6);
          }
        }
      }
      double reading = Quantiles.median().compute(millis.get("rails() and gpus()"));
      for (String job : jobs.keySet()) {
        double median = Quantiles.median().compute(millis.get(job));
        System.out.printf("%5d  %-23s %9.1f  %5.2f%n", ports, job, median, median / reading);
      }
      held.close();
    }
  }

  /** A GPU for each port, with two of each on a switch. */
  private static RdmaHost make(int ports, Path folder) {
    FakeHost.Builder host = FakeHost.builder();
    for (int i = 0; i < ports; i++) {
      int pair = i / 2;
      String pciSwitch = "switch" + pair;
      if (i % 2 == 0) {
        host.pciSwitch(pciSwitch, pci -> pci.numaNode(4 * pair / ports).hostBridge(pair));
      }
      host.gpu(pci -> pci.behind(pciSwitch))
          .device(
              DeviceProfile.MLX5, "mlx5_" + i, device -> device.pci(pci -> pci.behind(pciSwitch)));
    }
    try (FakeHost fake = host.build()) {
      return RdmaHost.at(fake.exportTo(folder));
    }
  }
}
