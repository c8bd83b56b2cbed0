package io.rdmamap.it.json;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.device.Bond;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.LaneSnapshot;
import io.rdmamap.ethtool.Lanes;
import io.rdmamap.ethtool.Statistics;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.internal.value.FunctionBuilder;
import io.rdmamap.internal.value.PortBuilder;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.netlink.CmAddress;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.ConnectionState;
import io.rdmamap.netlink.Listing;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.PortSpace;
import io.rdmamap.netlink.QpState;
import io.rdmamap.netlink.QpType;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.Resources;
import io.rdmamap.support.Shared;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.ethtool.FakeLanes;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is written comes back the same, in every field. */
class RoundTripTest {
  private static final String PORT = "sys/class/infiniband/mlx5_0/ports/1/";

  private final Anatomy anatomy = new Anatomy();

  /** A new property fails here until JSON carries it and some host below gives it a value. */
  @Test
  void everyPropertyOfEveryValue() {
    for (HostPreset preset : HostPreset.values()) {
      try (FakeHost fake = FakeHost.of(preset)) {
        checkHost(fake.advance(Duration.ofSeconds(1 + preset.name().length())).host());
      }
    }
    try (FakeHost fake = everyDriver()) {
      checkHost(fake.host());
    }
    try (FakeHost fake = troubled()) {
      checkHost(fake.host());
    }
    check(
        Lanes.of(Statistics.parse("rx_prio3_pause: 1\nrx_prio3_pause: 2\ntx_prio3_pause: 1e9\n")),
        Lanes.class);
    check(Inventory.of(List.of(unusualDevice()), List.of()), Inventory.class);

    check(
        new Connection(
            "a",
            OptionalInt.empty(),
            Optional.empty(),
            OptionalLong.empty(),
            ConnectionState.LISTEN,
            PortSpace.TCP,
            Optional.of(CmAddress.parse("[fe80::1%5]:1")),
            Optional.empty(),
            OptionalInt.empty(),
            Optional.empty(),
            Owner.unknown()),
        Connection.class);
    check(
        new CompletionQueue(
            "a",
            OptionalLong.empty(),
            1,
            OptionalLong.empty(),
            OptionalLong.of(2),
            Owner.unknown()),
        CompletionQueue.class);
    check(unusualCounters(), CounterSnapshot.class);

    // These vary only between boots; see ShippedSnapshotsTest.
    assertThat(anatomy.constantProperties())
        .containsExactly("CounterSnapshot.clock", "LaneSnapshot.clock");
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {"captures/sysfs", "captures/fleet", "cases", "rxe/linux-6.1", "rxe/linux-6.12"})
  void sharedTrees(String folder, @TempDir Path into) throws IOException {
    List<String> archives =
        names(folder).stream().filter(name -> name.endsWith(".tar.gz")).toList();
    assertThat(archives).isNotEmpty();
    for (String archive : archives) {
      checkFiles(RdmaHost.at(Shared.unpack(folder + "/" + archive, into.resolve(archive))));
    }
  }

  @Test
  void sharedStatistics() throws IOException {
    for (String name : names("captures/ethtool")) {
      check(Lanes.of(Statistics.read(Shared.path("captures/ethtool/" + name))), Lanes.class);
    }
  }

  private static List<String> names(String folder) throws IOException {
    try (Stream<Path> files = Files.list(Shared.path(folder))) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  private static FakeHost everyDriver() {
    FakeHost.Builder builder = FakeHost.builder();
    for (DeviceProfile profile : DeviceProfile.values()) {
      // The presets have mlx5, some of whose profiles need a parent.
      if (!profile.name().startsWith("MLX5")) {
        builder.device(profile, Ascii.toLowerCase(profile.name()));
      }
    }
    return builder.build();
  }

  private static FakeHost troubled() {
    FakeHost fake =
        FakeHost.builder()
            .mlx5Roce("mlx5_0", "eth0")
            .mlx5Roce("mlx5_1", "eth1")
            .mlx5("mlx5_2")
            .build();
    FakeLanes.on(fake).netdev("eth0").set("rx_prio3_bytes", -1);
    FakeLanes.on(fake).netdev("eth1").fail(Problem.Kind.TIMED_OUT);
    Owner thread = Owner.process(7, "a\"b").withThread(8);
    FakeConnections.on(fake)
        .listen(thread, "[2001:db8::1]:7175")
        .listen(Owner.kernel("nvmet_rdma"), "0.0.0.0:4420")
        .add(
            new Connection(
                "mlx5_0",
                OptionalInt.empty(),
                Optional.empty(),
                OptionalLong.empty(),
                ConnectionState.of(42),
                PortSpace.UDP,
                Optional.empty(),
                Optional.empty(),
                OptionalInt.empty(),
                Optional.empty(),
                Owner.unknown()))
        .add(
            new QueuePair(
                "mlx5_0",
                OptionalInt.empty(),
                9,
                QpType.of(77),
                QpState.ERR,
                OptionalInt.empty(),
                OptionalLong.of(5),
                OptionalLong.of(6),
                OptionalLong.of(3),
                Owner.unknown()))
        .add(
            new MemoryRegion(
                "mlx5_0", OptionalLong.empty(), -1, OptionalLong.of(3), Owner.unknown()))
        .fail("mlx5_1");
    return fake.file(PORT + "counters/port_rcv_data", "18446744073709551614\n")
        .file(PORT + "counters/link_downed", "255\n")
        .file(PORT + "counters/symbol_error", "N/A (no PMA)\n")
        .file(PORT + "hw_counters/out_of_buffer", "-3\n")
        .file(PORT + "hw_counters/of_a_later_kernel", "1\n")
        .file(PORT + "state", "9: UNKNOWN\n")
        .file(PORT + "phys_state", "12: Later\n")
        .file("sys/class/infiniband/mlx5_0/node_desc", "\033[2J \"caf\u00e9\" \\\n")
        .fail(PORT + "cm_tx_msgs/req", Fault.IO_ERROR)
        .fail(PORT + "cm_rx_msgs", Fault.PERMISSION_DENIED)
        .fail("sys/class/infiniband/mlx5_1/ports/1/rate", Fault.TIMED_OUT)
        .fail("sys/class/infiniband/mlx5_2/ports", Fault.PERMISSION_DENIED);
  }

  /** What no simulated host has. */
  private static RdmaDevice unusualDevice() {
    Bond bond =
        new Bond(
            "bond7",
            Optional.empty(),
            ImmutableList.of(new Bond.Member("eth7", Bond.MemberState.DOWN, OptionalLong.empty())));
    return DeviceBuilder.of("a/b:1")
        .nodeType(NodeType.of(99, "later"))
        .pciFunction(
            FunctionBuilder.of(PciAddress.parse("10000:01:00.0"))
                .innerBridges(List.of(PciAddress.parse("00:01.0")))
                .build())
        .ports(
            List.of(
                PortBuilder.of(new PortId("a/b:1", 0))
                    .rate(LinkRate.parse("2.5 Gb/sec"))
                    .lmc(OptionalInt.of(3))
                    .bond(bond)
                    .build()))
        .build();
  }

  private static CounterSnapshot unusualCounters() {
    PortCounters port =
        new PortCounters(
            new PortId("a", 2),
            PortRole.PHYSICAL,
            true,
            ImmutableList.of(),
            Optional.empty(),
            OptionalLong.empty(),
            PortState.UNKNOWN,
            PhysicalState.UNKNOWN);
    CounterSet none = CounterSet.of(CounterGroup.HARDWARE, List.of());
    DeviceCounters device =
        new DeviceCounters(DeviceBuilder.of("a").build(), none, ImmutableList.of(port), -5, null);
    return CounterSnapshot.of(List.of(device), List.of(), -7, "elsewhere");
  }

  private void checkHost(RdmaHost host) {
    checkFiles(host);
    check(LaneReader.of(host).snapshot(), LaneSnapshot.class);
    try (RdmaNetlink netlink = RdmaNetlink.open(host)) {
      check(netlink.connections(), Listing.class);
      check(netlink.resources().queuePairs(), Listing.class);
      check(netlink.resources(), Resources.class);
      check(
          host.toBuilder().source(CounterSource.class, netlink.asFallback()).build().counters(),
          CounterSnapshot.class);
    }
  }

  private void checkFiles(RdmaHost host) {
    HealthPolicy policy = HealthPolicy.builder().expectActivePorts(3).build();
    check(host.inventory(), Inventory.class);
    check(host.counters(CounterSelection.all().withPortState()), CounterSnapshot.class);
    // The catalogue cannot tell from these few names what it told from the whole folder.
    check(
        host.counters(CounterSelection.traffic().or(CounterSelection.named("*err*"))),
        CounterSnapshot.class);
    check(policy.judge(host.evidence(policy)), HealthReport.class);
  }

  private void check(Object value, Class<?> type) {
    String text = RdmaJson.write(value);
    Object back = RdmaJson.read(text, type);
    assertThat(anatomy.of(back)).isEqualTo(anatomy.of(value));
    assertThat(back).isEqualTo(value);
    assertThat(RdmaJson.write(back)).isEqualTo(text);
  }
}
