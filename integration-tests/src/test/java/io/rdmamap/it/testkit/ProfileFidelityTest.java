package io.rdmamap.it.testkit;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.collect.Sets;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.support.Replays;
import io.rdmamap.support.Shared;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the profiles, and capturing, against trees that were published from real machines. */
@Tag("slow")
class ProfileFidelityTest {
  @TempDir Path temp;

  private Path unpack(String name) {
    return Shared.unpack("captures/sysfs/" + name + ".tar.gz", temp.resolve(name));
  }

  private static Set<String> files(Path root, String device) throws IOException {
    Path dir = root.resolve("sys/class/infiniband").resolve(device).toRealPath();
    Set<String> names = new TreeSet<>();
    try (Stream<Path> walk = Files.walk(dir)) {
      walk.filter(path -> !Files.isDirectory(path) && !Files.isSymbolicLink(path))
          .forEach(path -> names.add(dir.relativize(path).toString()));
    }
    return names;
  }

  /**
   * The last two columns are the known differences: files of that machine that the profile lacks,
   * and counters of the profile that the machine lacks. The profiles follow Linux 6.12.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          MLX5;      mlx5-cx8-xdr;    mlx5_0;    none; none
          MLX5_ROCE; mlx5-cx7-roce;   mlx5_0;    none; .*/req_(rnr|transport)_retries_exceeded
          BNXT_RE;   bnxt-57504;      bnxt_re0;  none; none
          IRDMA;     irdma-x722;      irdma0;    none; none
          MLX4;      procfs;          mlx4_0;    none; .*(hw_counters/.*|cast_.*_packets)
          MLX4;      hwloc-mlx4-scif; mlx4_0;    (diag_counters|mlx4_0|power)/.*; ports/2/.*|.*(hw_counters/.*|cast_.*_packets)
          HFI1;      procfs;          hfi1_0;    none; .*(hw_counters/.*|cast_.*_packets)
          EFA;       efa-counters;    rdmap0s31; .*/(retrans_.*|.*_remote_.*events); hw_counters/.*
          """)
  void profileHasTheMachinesFiles(
      DeviceProfile profile, String archive, String device, String onlyThere, String onlyHere)
      throws Exception {
    Set<String> real = files(unpack(archive), device);
    try (FakeHost fake = FakeHost.builder().device(profile, device).build()) {
      Set<String> simulated = files(fake.root(), device);
      assertThat(Sets.intersection(real, simulated).size()).isAtLeast(18);
      assertThat(Sets.difference(real, simulated).stream().filter(f -> !f.matches(onlyThere)))
          .isEmpty();
      // The listings leave out most attributes, but their counter folders are whole.
      assertThat(
              Sets.difference(simulated, real).stream()
                  .filter(f -> f.contains("counters/") && !f.matches(onlyHere)))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("io.rdmamap.it.captures.Trees#published")
  void publishedTreeReplaysEqually(String archive) throws Exception {
    RdmaHost host = RdmaHost.at(unpack(archive));
    Capture.of(host).writeTo(temp.resolve("capture"));
    try (FakeHost replayed = FakeHost.load(temp.resolve("capture"))) {
      assertThat(host.devices()).isNotEmpty();
      Replays.assertSameAnswers(replayed.host(), host);
    }
  }
}
