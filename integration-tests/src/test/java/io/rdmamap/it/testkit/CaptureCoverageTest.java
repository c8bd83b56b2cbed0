package io.rdmamap.it.testkit;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.rdmamap.RdmaHost;
import io.rdmamap.RdmaSettings;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.PortId;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.netlink.NetlinkPorts;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A reader that learns of a new file must teach it to the capture too. */
@Tag("slow")
class CaptureCoverageTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void presets(HostPreset preset) {
    assertAllThatIsReadIsCaptured(FakeHost.builder().preset(preset));
  }

  @ParameterizedTest
  @EnumSource
  void profiles(DeviceProfile profile) {
    boolean isFunction = profile.name().matches(".*_[VS]F");
    FakeHost.Builder host = FakeHost.builder();
    assertAllThatIsReadIsCaptured(
        isFunction
            ? host.mlx5Roce("pf", "eth0").device(profile, "d0", d -> d.parent("pf"))
            : host.device(profile, "d0"));
  }

  @Test
  void stackedNetdevs() {
    assertAllThatIsReadIsCaptured(
        FakeHost.builder()
            .mlx5Roce("a", "eth0")
            .mlx5Roce("b", "eth1")
            .bond("bond0", "eth0", "eth1")
            .vlan("bond0", 7));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ports", "ports/1", "node_guid", "device"})
  void hostWithAFolderDeniedReplaysWithItsSections(String entry) {
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      String device = "/sys/class/infiniband/" + fake.devices().get(0) + "/";
      fake.fail(device + entry, Fault.PERMISSION_DENIED);
      try (FakeHost replay = replay(fake);
          RdmaNetlink original = RdmaNetlink.open(fake.host());
          RdmaNetlink replayed = RdmaNetlink.open(replay.host())) {
        assertThat(replay.host().inventory().isComplete()).isFalse();
        assertThat(replay.host().portIds()).isEqualTo(fake.host().portIds());
        assertThat(replayed.connections().entries()).isEqualTo(original.connections().entries());
        assertThat(replayed.queuePairs().completeDevices())
            .isEqualTo(original.queuePairs().completeDevices());
        assertThat(NetlinkPorts.of(replayed).entries())
            .isEqualTo(NetlinkPorts.of(original).entries());
      }
    }
  }

  private void assertAllThatIsReadIsCaptured(FakeHost.Builder builder) {
    try (FakeHost fake = builder.build()) {
      readEverything(fake.host());
      Set<String> touched = new TreeSet<>(fake.log().opens());
      touched.addAll(fake.log().listings());
      fake.log().touched().stream()
          .filter(path -> Files.isSymbolicLink(fake.root().resolve(path)))
          .forEach(touched::add);
      // The search for IPoIB glances at every netdev, and a capture keeps no stranger's address.
      touched.removeIf(path -> !exists(fake, path) || path.matches(".*/net/lo(/address)?"));
      try (FakeHost replay = replay(fake)) {
        assertThat(touched.stream().filter(path -> !exists(replay, path))).isEmpty();
      }
    }
  }

  private static void readEverything(RdmaHost host) {
    host.evidence(HealthPolicy.installed());
    host.counters();
    RdmaSettings.read(host);
    host.gpus();
    host.endpoints().list();
    for (PortId port : host.portIds()) {
      host.partitionTable(port);
      host.physicalNetdevsOf(port);
      for (String netdev : host.netdevsOf(port)) {
        host.netdev(netdev);
        host.portsOf(netdev);
      }
    }
    try (RdmaNetlink netlink = RdmaNetlink.open(host)) {
      netlink.resources();
    }
  }

  private FakeHost replay(FakeHost fake) {
    Path file = folder.resolve("capture");
    Capture.builder(fake.host())
        .section(LaneReader.captureSection())
        .section(RdmaNetlink.captureSection())
        .take()
        .writeTo(file);
    return FakeHost.load(file);
  }

  private static boolean exists(FakeHost fake, String path) {
    return Files.exists(fake.root().resolve(path), NOFOLLOW_LINKS);
  }
}
