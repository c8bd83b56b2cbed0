package io.rdmamap.it.captures;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.support.Shared;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The catalogue knows every counter that a published machine or a simulated one has. */
@Tag("slow")
class CounterMeaningsTest {
  /** Counters of housekeeping: neither traffic nor trouble. */
  private static final String NEITHER =
      "ack_deferred|resize_cq_cnt|pacing_.*|ip[46](InReasm|OutSeg)Rqd|(iw)?Rdma(Bnd|Inv)|commands"
          + "|(submitted|completed)_cmds|keep_alive_rcvd|SwLinkUp,32|(vTx|Pio|Kmem|Tid)Wait"
          + "|DRIVER_(.*Intr|NoPIOBufs|Egr.*Full)|cq_(cqe|poe|notify)";

  @TempDir Path temp;

  @ParameterizedTest
  @ValueSource(strings = {"captures/fleet", "captures/sysfs", "cases"})
  void everyPublishedNameIsKnown(String folder) throws IOException {
    Set<CounterInfo> seen = new HashSet<>();
    try (Stream<Path> files = Files.list(Shared.path(folder))) {
      for (String name : files.map(file -> file.getFileName().toString()).toList()) {
        if (name.endsWith(".tar.gz")) {
          Path root = Shared.unpack(folder + "/" + name, temp.resolve(name));
          seen.addAll(assertKnown(name, RdmaHost.at(root).counters()));
        }
      }
    }
    assertThat(seen.size()).isGreaterThan(150);
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"MLX5_VF", "MLX5_SF", "SIW"})
  void everySimulatedNameIsKnown(DeviceProfile profile) {
    try (FakeHost fake = FakeHost.builder().device(profile, "d").build()) {
      assertThat(assertKnown(profile.name(), fake.host().counters())).isNotEmpty();
    }
  }

  private static List<CounterInfo> assertKnown(String where, CounterSnapshot snapshot) {
    List<Counter> counters = new ArrayList<>();
    snapshot.devices().forEach(device -> counters.addAll(device.hwCounters().counters()));
    snapshot.ports().forEach(port -> counters.addAll(port.counters()));
    List<CounterInfo> infos = counters.stream().map(Counter::info).toList();
    assertWithMessage(where).that(infos.stream().filter(info -> !isKnown(info)).toList()).isEmpty();
    return infos;
  }

  private static boolean isKnown(CounterInfo info) {
    boolean counts = info.kind() == CounterInfo.Kind.COUNTER;
    return info.description().isPresent()
        && info.unit() != CounterInfo.Unit.UNKNOWN
        && (info.category() != CounterInfo.Category.OTHER
            || !counts
            || info.group().isConnectionManager()
            || info.name().matches(NEITHER));
  }
}
