package io.rdmamap.benchmarks;

import static java.util.Objects.requireNonNull;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.Inventory;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.job.Share;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.netlink.cable.CableReader;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Writes a host of RoCE rails with a GPU and some VFs each, and times the library's main calls. */
final class EveryCall {
  private EveryCall() {}

  /** Takes the folder, the number of rails, and the VFs of each. */
  public static void main(String[] args) {
    RdmaHost host = make(Path.of(args[0]), Integer.parseInt(args[1]), Integer.parseInt(args[2]));
    Inventory inventory = host.inventory();
    Map<String, Supplier<?>> calls = new LinkedHashMap<>();
    calls.put("devices()", host::devices);
    calls.put("counters()", host::counters);
    calls.put("portsWithCounters()", host::portsWithCounters);
    calls.put("rails()", host::rails);
    calls.put("endpoints()", () -> host.endpoints().list());
    calls.put("Share.of", () -> Share.of(host, List.of()));
    calls.put("examine", () -> HealthPolicy.installed().examine(host));
    calls.put("CableReader.read", () -> CableReader.of(host).read());
    calls.put("HostProfile.read", () -> HostProfile.read(host));
    calls.put("Capture.of", () -> Capture.of(host));
    calls.put("RdmaJson.write", () -> RdmaJson.write(inventory));
    calls.forEach(
        (name, call) -> {
          long fastest = Long.MAX_VALUE;
          long end = System.nanoTime() + Duration.ofMillis(700).toNanos();
          for (int i = 0; i < 2 || System.nanoTime() < end; i++) {
            long start = System.nanoTime();
            requireNonNull(call.get());
            fastest = Math.min(fastest, System.nanoTime() - start);
          }
          System.out.printf(Locale.ROOT, "%s %.1f%n", name, fastest / 1e6);
        });
  }

  private static RdmaHost make(Path folder, int rails, int functions) {
    FakeHost.Builder host = FakeHost.builder();
    for (int i = 0; i < rails; i++) {
      int number = i;
      String rail = "rail" + i;
      host.pciSwitch(rail, pci -> pci.numaNode(2 * number / rails).hostBridge(number))
          .gpu(pci -> pci.behind(rail))
          .device(DeviceProfile.MLX5_ROCE, rail, device -> device.pci(pci -> pci.behind(rail)));
      for (int vf = 0; vf < functions; vf++) {
        host.device(DeviceProfile.MLX5_VF, rail + "v" + vf, device -> device.parent(rail));
      }
    }
    try (FakeHost fake = host.build()) {
      return RdmaHost.at(fake.exportTo(folder));
    }
  }
}
