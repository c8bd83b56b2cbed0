import io.rdmamap.capture.Capture;
import io.rdmamap.cli.Main;
import io.rdmamap.device.PciFunction;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * For bin/kubernetes-tests: runs {@code rdmamap export} on every preset, on two hard hosts, and on
 * each root in the folder {@code args[0]}. Writes {@code NODE.labels} and so on to {@code args[1]}.
 */
@SuppressWarnings("DefaultPackage")
public final class Exports {
  private Exports() {}

  public static void main(String[] args) throws IOException {
    Path roots = Path.of(args[0]);
    Path out = Path.of(args[1]);
    for (HostPreset preset : HostPreset.values()) {
      export(out, preset.toString(), "--simulate", preset.toString());
    }
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      List<String> gpus = new ArrayList<>();
      for (PciFunction gpu : fake.host().gpus()) {
        gpus.add(gpu.hostBridge().orElseThrow());
      }
      Files.write(out.resolve("gpu-roots"), gpus);
    }
    save(FakeHost.builder().preset(HostPreset.GPU_NODE), roots.resolve("worker"));
    // As a folder this host is over 100,000 files.
    try (FakeHost fake = manyVfs().build()) {
      Capture.of(fake.host()).writeTo(roots.resolve("many-vfs"));
    }
    save(oddText(), roots.resolve("odd-text"));
    try (Stream<Path> each = Files.list(roots)) {
      for (Path root : each.toList()) {
        String node = root.getFileName().toString().toLowerCase(Locale.ROOT).replace('_', '-');
        export(out, node, "--root", root.toString());
      }
    }
  }

  private static FakeHost.Builder manyVfs() {
    FakeHost.Builder host = FakeHost.builder();
    for (int card = 0; card < 8; card++) {
      String parent = "mlx5_" + card;
      host.device(DeviceProfile.MLX5_ROCE, parent);
      for (int i = 0; i < 125; i++) {
        host.device(DeviceProfile.MLX5_VF, parent + "v" + i, d -> d.parent(parent).gidSlots(4));
      }
    }
    return host.containerView();
  }

  private static FakeHost.Builder oddText() {
    return FakeHost.builder()
        .device(
            DeviceProfile.RXE,
            "A_b",
            d -> d.firmwareVersion("yes: \"no\" #\n- x " + "é".repeat(80)))
        .device(DeviceProfile.RXE, "a-b", d -> d.firmwareVersion("1.10"))
        .device(DeviceProfile.RXE, "_", d -> d.firmwareVersion("null"));
  }

  private static void save(FakeHost.Builder host, Path root) {
    try (FakeHost fake = host.build()) {
      fake.exportTo(root);
    }
  }

  private static void export(Path out, String node, String option, String host) throws IOException {
    run(out.resolve(node + ".labels"), "labels", option, host);
    run(out.resolve(node + ".slices.yaml"), "resource-slice", "--node", node, option, host);
    run(
        out.resolve(node + ".slices.json"),
        "resource-slice",
        "--node",
        node,
        option,
        host,
        "--json");
    run(out.resolve(node + ".cdi.yaml"), "cdi", option, host);
    run(out.resolve(node + ".cdi.json"), "cdi", option, host, "--json");
  }

  /** Some hosts have no device node, and one published tree lacks its scif0's folder. */
  private static boolean isRightlyRefused(String message) {
    return message.contains("a CDI spec needs a device")
        || message.contains("a device would be left out: /sys/class/infiniband/scif0:");
  }

  private static void run(Path file, String... args) throws IOException {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] all = Stream.concat(Stream.of("export"), Stream.of(args)).toArray(String[]::new);
    if (Main.run(new PrintWriter(out), new PrintWriter(err), all) == 0) {
      Files.writeString(file, out.toString());
    } else if (!isRightlyRefused(err.toString())) {
      throw new AssertionError(List.of(all) + ": " + err);
    }
  }
}
