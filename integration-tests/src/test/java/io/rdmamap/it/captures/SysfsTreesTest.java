package io.rdmamap.it.captures;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.Maps;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.support.Shared;
import io.rdmamap.support.cli.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every tree, against values worked out from its files. */
@Tag("slow")
class SysfsTreesTest {
  /** The links that dangle as published. No other tree has a problem. */
  private static final Map<String, List<String>> PROBLEMS =
      Map.of(
          "hwloc-mlx4-scif", List.of("/sys/class/infiniband/scif0"),
          "rdma-exporter-sriov", List.of("/sys/class/infiniband/mlx5_4/device/physfn"));

  @TempDir Path root;

  @Test
  void noTreeIsLeftOut() {
    assertThat(Trees.all())
        .containsAtLeastElementsIn(
            FileFacts.list(Shared.path("captures/sysfs")).stream()
                .map(archive -> FileFacts.name(archive).replace(".tar.gz", ""))
                .toList());
  }

  @ParameterizedTest
  @MethodSource("io.rdmamap.it.captures.Trees#all")
  void libraryAndCommandAgreeWithTheFiles(String tree) throws IOException {
    RdmaHost host = RdmaHost.at(Trees.unpack(tree, root));
    Facts expected = FileFacts.of(root);
    Inventory inventory = host.inventory();

    assertThat(expected.asMap()).isNotEmpty();
    checkSame(tree + " through the library", expected, LibraryFacts.of(host));
    checkSame(tree + " through the command", expected, CommandFacts.of(root));
    checkSame(tree + " at sys/", expected, LibraryFacts.of(RdmaHost.at(root.resolve("sys"))));
    assertThat(inventory.problems().stream().map(Problem::path).toList())
        .isEqualTo(PROBLEMS.getOrDefault(tree, List.of()));
    assertThat(inventory.problems()).containsAtLeastElementsIn(host.counters().problems());
    for (RdmaDevice device : inventory.devices()) {
      checkLookUps(host, device);
    }
    for (String command : List.of("list", "counters")) {
      assertThat(Outcome.ofRdmamap(command, "--root", root.toString()).text())
          .contains(inventory.devices().get(0).name());
    }
  }

  private static void checkLookUps(RdmaHost host, RdmaDevice device) {
    assertThat(host.device(device.name())).hasValue(device);
    device.pciAddress().ifPresent(at -> assertThat(host.devicesAt(at)).containsExactly(device));
    for (RdmaPort port : device.ports()) {
      assertThat(host.netdevsOf(port.id())).isEqualTo(port.netdevs());
      port.netdevs().forEach(name -> assertThat(host.portsOf(name)).containsExactly(port.id()));
    }
  }

  static void checkSame(String what, Facts expected, Facts actual) {
    assertWithMessage("%s, with the expected on the left", what)
        .that(Maps.difference(expected.asMap(), actual.asMap()).toString())
        .isEqualTo("equal");
  }
}
