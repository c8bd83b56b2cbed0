package io.rdmamap.device;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.testkit.DeviceProfile.MLX5_ROCE;
import static io.rdmamap.testkit.DeviceProfile.MLX5_VF;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Scope;
import io.rdmamap.support.Shared;
import io.rdmamap.testkit.FakeHost;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which ports of a device in switchdev mode are cables, and whose netdevs they have. */
class SwitchdevTest {
  private static List<String> uplinks(RdmaHost host) {
    return host.inventory().ports().stream()
        .filter(port -> port.role() == PortRole.UPLINK)
        .map(port -> port.number() + "" + port.netdevs())
        .toList();
  }

  private static FakeHost.Builder card(int vfs, int planes) {
    String[] names = IntStream.range(0, planes).mapToObj(i -> "p" + i).toArray(String[]::new);
    return FakeHost.builder().device(MLX5_ROCE, "a", d -> d.switchdev(vfs, planes).netdevs(names));
  }

  @ParameterizedTest
  @CsvSource({"1, 4", "0, 2", "3, 2", "2, 3", "1, 8", "10, 1"})
  void eachPlaneIsAnUplinkWithItsOwnNetdev(int vfs, int planes) {
    try (var fake = card(vfs, planes).build();
        var pod = card(vfs, planes).containerView().build()) {
      assertThat(uplinks(fake.host()))
          .isEqualTo(
              IntStream.range(0, planes)
                  .mapToObj(i -> (i + 1) * (vfs + 2) + "[p" + i + "]")
                  .toList());
      assertThat(pod.host().inventory().ports().stream().map(RdmaPort::role).toList())
          .isEqualTo(fake.host().inventory().ports().stream().map(RdmaPort::role).toList());
    }
  }

  @Test
  void planeIsFoundByItsNetdevAndLosesItsLinkAlone() {
    try (var fake = card(1, 4).build()) {
      fake.port("a", 6).linkDown();
      RdmaHost host = fake.host();
      assertThat(host.portsOf("p1")).containsExactly(new PortId("a", 6));
      assertThat(host.portsOf("p2r0")).containsExactly(new PortId("a", 8));
      assertThat(fake.port("a", 6).netdev().orElseThrow().name()).isEqualTo("p1");
      assertThat(
              host.inventory().ports().stream()
                  .filter(port -> port.role() == PortRole.UPLINK && port.isActive())
                  .map(RdmaPort::number))
          .containsExactly(3, 9, 12);
      assertThat(uplinks(host.narrow(DeviceFilter.onlyPorts(List.of(new PortId("a", 6))))))
          .containsExactly("6[p1]");
    }
  }

  @Test
  void planesRepeatOneCountAndSurviveACapture() {
    try (var fake = card(1, 4).build()) {
      fake.port("a", 3).receive(4000);
      for (Scope scope : List.of(Scope.DEVICE, Scope.ADAPTER, Scope.HOST)) {
        assertThat(fake.host().counters().totals(scope).get(0).traffic().rxBytes().value())
            .isEqualTo(Reading.of(4000));
      }
      byte[] capture = Capture.of(fake.host()).text().getBytes(UTF_8);
      assertThat(uplinks(Capture.replay(new ByteArrayInputStream(capture), "test")))
          .containsExactly("3[p0]", "6[p1]", "9[p2]", "12[p3]");
    }
  }

  @Test
  void functionsMayHaveDifferentNumbersOfVfs() {
    try (var fake = card(0, 2).build();
        var roomy =
            FakeHost.builder()
                .device(MLX5_ROCE, "a", d -> d.switchdev(3, 2).netdevs("p0", "p1"))
                .build()) {
      assertThat(uplinks(fake.host())).containsExactly("2[p0]", "4[p1]");
      for (String vf : List.of("p0r1", "p0r2")) {
        roomy.remove("sys/class/net/p0/device/net/" + vf);
      }
      roomy
          .file("sys/class/net/p0/device/sriov_totalvfs", "1\n")
          .file("sys/class/net/p1/device/sriov_totalvfs", "5\n");
      assertThat(uplinks(roomy.host())).containsExactly("3[p0]", "10[p1]");
    }
  }

  @Test
  void functionThatLostItsOwnDeviceIsNoPlane() {
    try (var fake =
        card(2, 1)
            .device(MLX5_ROCE, "b", d -> d.sameAdapterAs("a"))
            .device(MLX5_VF, "vf", d -> d.parent("b"))
            .build()) {
      assertThat(uplinks(fake.host())).containsExactly("4[p0]");
      fake.device("b").unplug();
      assertThat(uplinks(fake.host())).containsExactly("4[p0]");
    }
  }

  @Test
  void fourPlanesOfAB300(@TempDir Path root) {
    RdmaHost host = RdmaHost.at(Shared.unpack("cases/four-planes.tar.gz", root));
    assertThat(uplinks(host)).hasSize(32);
    assertThat(uplinks(host.narrow(DeviceFilter.only("roce_r2"))))
        .containsExactly("3[eth_r2_p0]", "6[eth_r2_p1]", "9[eth_r2_p2]", "12[eth_r2_p3]");
  }
}
