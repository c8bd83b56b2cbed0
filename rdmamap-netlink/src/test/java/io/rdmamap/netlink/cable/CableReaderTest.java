package io.rdmamap.netlink.cable;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import io.rdmamap.RdmaHost;
import io.rdmamap.cable.BitErrors;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Cables;
import io.rdmamap.cable.Fec;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.LinkHistory.Link;
import io.rdmamap.internal.cable.CableSource;
import io.rdmamap.internal.cable.ModuleMemory;
import io.rdmamap.support.Shared;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CableReaderTest {
  private static final OptionalLong NONE = OptionalLong.empty();

  private final FakeHost fake = FakeHost.of(HostPreset.GPU_NODE);
  private final CableSource drivers = fake.host().source(CableSource.class).orElseThrow();
  private final AtomicInteger moduleReads = new AtomicInteger();

  @AfterEach
  void close() {
    fake.close();
  }

  /** The host, with modules that count as real and are read after a step of the test's. */
  private RdmaHost withSlowModules(Consumer<String> beforeRead) {
    CableSource slow =
        new CableSource() {
          @Override
          public Link link(String netdev) {
            return drivers.link(netdev);
          }

          @Override
          public Fec fec(String netdev) {
            return drivers.fec(netdev);
          }

          @Override
          public ModuleMemory module(String netdev) {
            moduleReads.incrementAndGet();
            beforeRead.accept(netdev);
            return drivers.module(netdev);
          }

          @Override
          public List<Cable.Reporter> reporters(String handle) {
            return drivers.reporters(handle);
          }

          @Override
          public boolean isSlow() {
            return true;
          }
        };
    return fake.host().toBuilder().source(CableSource.class, slow).build();
  }

  private static long modulesIn(Cables all) {
    return all.cables().stream().filter(cable -> cable.module().isPresent()).count();
  }

  @Test
  void aBondHasACableForEachMemberAndInfinibandSaysWhatItLacks() {
    Cables all = CableReader.of(fake.host()).read();
    assertThat(all.problems()).isEmpty();
    assertThat(
            all.of(new PortId("mlx5_bond_0", 1)).stream()
                .map(cable -> cable.netdev().orElseThrow()))
        .containsExactly("eth0", "eth1");
    Cable infiniband = getOnlyElement(all.of(new PortId("mlx5_3", 1)));
    assertThat(infiniband.absent().keySet()).containsExactly("fec", "module");
    assertThat(infiniband.absent().get("module")).contains("InfiniBand mode");
    assertThat(infiniband.temperatures().stream().filter(Cable.Sensor::isOfModule)).hasSize(1);
    assertThat(infiniband.pcieErrors()).hasSize(4);
  }

  @Test
  void planesHaveCablesAndVirtualFunctionsNone() {
    try (FakeHost planes = FakeHost.of(HostPreset.CONNECTX8);
        FakeHost sriov = FakeHost.of(HostPreset.SRIOV_HOST)) {
      assertThat(CableReader.of(planes.host()).read().cables().stream().map(Cable::portId))
          .containsExactlyElementsIn(planes.host().portIds());
      assertThat(CableReader.of(sriov.host()).read().cables()).hasSize(1);
    }
  }

  @Test
  void aPodStillSeesItsAdapter() {
    try (FakeHost pod = FakeHost.of(HostPreset.POD)) {
      Cable cable = CableReader.of(pod.host()).read().cables().get(0);
      assertThat(cable.absent().keySet()).containsExactly("fec", "module");
    }
  }

  @Test
  void aFilterAppliesBeforeAnyRead() {
    RdmaHost one = withSlowModules(netdev -> {}).narrow(DeviceFilter.only("mlx5_2"));
    assertThat(CableReader.of(one).read().cables()).hasSize(1);
    assertThat(moduleReads.get()).isEqualTo(0);
  }

  @Test
  void aBadFileCostsOnlyItsValue() {
    String function = "/sys/class/infiniband/mlx5_0/device/";
    fake.file(function + "hwmon/hwmon0/temp1_input", "hot\n")
        .file(function + "aer_dev_fatal", "DLP 0\n");
    Cables all = CableReader.of(fake.host()).read();
    Cable cable = all.cables().get(0);
    assertThat(cable.temperatures()).hasSize(1);
    assertThat(cable.pcieErrors().get(0).fatal()).isEmpty();
    assertThat(cable.pcieErrors().get(0).correctable()).hasValue(0);
    assertThat(all.problems().stream().map(Problem::kind))
        .containsExactly(Problem.Kind.MALFORMED, Problem.Kind.MALFORMED);
  }

  @Test
  void steadyLooksReadAModuleOnceAMinuteOrWhenItsLinkChanges() {
    RdmaHost host = withSlowModules(netdev -> {});
    HealthPolicy policy = HealthPolicy.installed();
    for (int i = 0; i < 3; i++) {
      assertThat(modulesIn(policy.gather(host).input(Cables.class).orElseThrow())).isEqualTo(2);
      fake.advance(Duration.ofSeconds(19));
    }
    assertThat(moduleReads.get()).isEqualTo(2);
    fake.netdev("eth1").carrier(false).carrier(true);
    policy.gather(host);
    assertThat(moduleReads.get()).isEqualTo(3);
    fake.advance(Duration.ofSeconds(3));
    policy.gather(host);
    assertThat(moduleReads.get()).isEqualTo(4);
  }

  @Test
  void inTheBackgroundNobodyWaitsAndAStuckReadIsNotRepeated() {
    List<Runnable> queued = new ArrayList<>();
    CableReader reader =
        CableReader.of(withSlowModules(netdev -> {}))
            .keepingModules(Duration.ofMinutes(1), queued::add);
    assertThat(modulesIn(reader.read())).isEqualTo(0);
    assertThat(moduleReads.get()).isEqualTo(0);
    queued.remove(0).run();
    fake.advance(Duration.ofMinutes(5));
    assertThat(modulesIn(reader.read())).isEqualTo(2);
    fake.advance(Duration.ofMinutes(5));
    Cables stuck = reader.read();
    assertThat(modulesIn(stuck)).isEqualTo(0);
    assertThat(stuck.problems().get(0).kind()).isEqualTo(Problem.Kind.TIMED_OUT);
    getOnlyElement(queued).run();
    assertThat(moduleReads.get()).isEqualTo(4);
  }

  @Test
  @Tag("slow")
  void underADeadlineAHungModuleCostsOnlyItself() {
    CountDownLatch release = new CountDownLatch(1);
    RdmaHost host =
        withSlowModules(
            netdev -> {
              if (netdev.equals("eth0")) {
                Uninterruptibles.awaitUninterruptibly(release);
              }
            });
    try {
      Cables all = CableReader.of(host.withDeadline(Duration.ofSeconds(3))).read(host.inventory());
      assertThat(all.problems().stream().map(Problem::path)).containsExactly("module:eth0");
      assertThat(modulesIn(all)).isEqualTo(1);
      assertThat(all.cables().stream().filter(cable -> cable.fec().isPresent())).hasSize(2);
    } finally {
      release.countDown();
    }
  }

  /** The counts are those that mlxlink published, and it printed these ratios beside them. */
  @Test
  void theSoundConnectX7() throws IOException {
    String published =
        Files.readString(Shared.path("captures/modules/mlxlink-cx7-400g-fec.json"))
            .replaceAll("\\s", "");
    long[] lanes =
        valuesOf(published, "RawPhysicalErrorsPerLane").mapToLong(Long::parseLong).toArray();
    assertThat(published).contains("\"TimeSinceLastClear[Min]\":\"4876.6\"");
    assertThat(published).contains("\"RawPhysicalBER\":\"5E-10\"");
    BitErrors errors = between(new long[4], lanes, Duration.ofSeconds(292_596));
    assertThat(errors.rawRatio().orElseThrow()).isWithin(0.05e-10).of(5.3e-10);
    assertThat(errors.rawRatio().orElseThrow()).isLessThan(BitErrors.RAW_LIMIT);
    assertThat(errors.effectiveRatio()).hasValue(0);
    assertThat(errors.worstLane()).hasValue(2);
    double[] printed =
        valuesOf(published, "RawPhysicalBERPerLane").mapToDouble(Double::parseDouble).toArray();
    for (int lane = 0; lane < 4; lane++) {
      assertThat(errors.rawRatioByLane().get(lane + 1)).isWithin(1e-10).of(printed[lane]);
    }
  }

  @Test
  void aResetGivesNoRatioAndIdleLanesDoNotInflateOne() {
    Duration second = Duration.ofSeconds(1);
    assertThat(between(new long[] {9, 9, 9, 9}, new long[] {1, 1, 1, 1}, second).rawRatio())
        .isEmpty();
    BitErrors twoLanes = between(new long[4], new long[] {425, 425, 0, 0}, second);
    assertThat(twoLanes.rawRatioByLane()).containsExactly(1, 2e-9, 2, 2e-9);
  }

  @ParameterizedTest
  @ValueSource(strings = {"BaseR", "Off"})
  void cleanLanesThatTheSpeedNeedsCountAndWithNoFecAllErrorsAreRaw(String mode) {
    Cables later =
        at(40, mode, new long[] {mode.equals("Off") ? 0 : 4125, 0, 0, 0}, 8250, 1_000_000_000);
    BitErrors errors =
        later.since(at(40, mode, new long[4], 0, 0), later.cables().get(0)).orElseThrow();

    assertThat(errors.worstRawRatio().orElseThrow())
        .isWithin(1e-12)
        .of(mode.equals("Off") ? 2e-7 : 4e-7);
  }

  @Test
  void aPortWithNoAddressCostsNoSearchOfItsGidTable() {
    try (FakeHost bare = FakeHost.builder().mlx5Roce("mlx5_0", "eth0").addresses("eth0").build()) {
      bare.log().clear();

      assertThat(CableReader.of(bare.host()).read().cables().get(0).module()).isPresent();
      assertThat(bare.log().under("gids").reads().size()).isAtMost(10);
      bare.host().inventory();
      assertThat(bare.log().under("gids").reads().size()).isGreaterThan(100);
    }
  }

  private static Stream<String> valuesOf(String json, String key) {
    String list = json.replaceFirst(".*\"" + key + "\":\\{\"values\":\\[([^]]*)].*", "$1");
    return Splitter.on(',').splitToStream(list.replace("\"", ""));
  }

  private static BitErrors between(long[] before, long[] after, Duration time) {
    Cables later = at400G(after, time.toNanos());
    return later.since(at400G(before, 0), later.cables().get(0)).orElseThrow();
  }

  private static Cables at400G(long[] bits, long nanos) {
    return at(400, "RS", bits, 0, nanos);
  }

  private static Cables at(long gigabits, String mode, long[] bits, long symbols, long nanos) {
    var lanes =
        IntStream.range(0, 4)
            .mapToObj(i -> new Fec.Lane(i + 1, OptionalLong.of(bits[i]), NONE, NONE))
            .collect(toImmutableList());
    Fec fec =
        new Fec(
            Optional.of(mode),
            OptionalLong.of(Arrays.stream(bits).sum()),
            NONE,
            NONE,
            OptionalLong.of(symbols),
            NONE,
            lanes);
    Cable cable =
        new Cable(
            new PortId("a", 1),
            Optional.of("eth0"),
            Cable.State.UP,
            Optional.empty(),
            OptionalLong.of(gigabits * 1_000_000_000),
            NONE,
            NONE,
            Optional.of(fec),
            Optional.empty(),
            ImmutableList.of(),
            ImmutableList.of(),
            ImmutableList.of(),
            ImmutableMap.of());
    return new Cables(
        ImmutableList.of(cable), ImmutableList.of(), ImmutableMap.of("eth0", nanos), "");
  }
}
