package io.rdmamap;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rdmamap.counter.CounterSource;
import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.value.DeviceBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RootTest {
  private final Tree tree = new Tree();

  @Test
  void hostWithNoRdmaIsEmptyAndQuiet() {
    assertThat(tree.host().inventory()).isEqualTo(Inventory.of(List.of(), List.of()));
    assertThat(tree.host().counters().devices()).isEmpty();
    assertThat(tree.host().portsOf("eth0")).isEmpty();
  }

  @Test
  void wrongRootIsNamed() throws IOException {
    Path missing = tree.root.resolve("nowhere");
    Path empty = Files.createDirectories(tree.root.resolveSibling("empty/sys")).getParent();
    Path file = Files.writeString(tree.root.resolve("file"), "x");
    assertThat(assertThrows(RdmaException.class, () -> RdmaHost.at(missing)))
        .hasMessageThat()
        .contains("/host/nowhere does not exist");
    assertThat(assertThrows(RdmaException.class, () -> RdmaHost.at(empty)))
        .hasMessageThat()
        .contains("/empty holds no sysfs");
    assertThat(assertThrows(RdmaException.class, () -> RdmaHost.at(file)))
        .hasMessageThat()
        .contains("/host/file: not a directory");
  }

  @Test
  void sysfsMountIsARootToo() {
    tree.files("devices/a", "fw_ver=1").link(Tree.device("a"), "/sys/devices/a");
    assertThat(RdmaHost.at(tree.path("")).devices()).isEqualTo(tree.host().devices());
    assertThat(tree.host().devices().get(0).firmwareVersion()).hasValue("1");
  }

  @Test
  void linksToTheCopysOwnPlaceResolve() {
    tree.files("devices/a", "fw_ver=1").link(Tree.device("a"), "/host/sys/devices/a");
    assertThat(tree.host().deviceNames()).containsExactly("a");
    assertThat(RdmaHost.at(tree.path("")).deviceNames()).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/secret", "../../../../../../secret", "../../../../secret"})
  void linksNeverLeaveTheRoot(String target) {
    tree.files("../../secret", "fw_ver=outside");
    tree.link(Tree.device("a"), target)
        .link(
            Tree.device("b") + "/fw_ver",
            (target.startsWith("/") ? "" : "../") + target + "/fw_ver");
    Inventory inventory = tree.host().inventory();
    assertThat(inventory.devices()).containsExactly(DeviceBuilder.of("b").build());
    assertThat(inventory.problems().stream().map(Problem::path))
        .containsExactly("/sys/class/infiniband/a", "/sys/class/infiniband/b/fw_ver");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../x", "..", ".", "", "/host/sys/class/x", "a/ports", "a\0"})
  void namesNeverLeaveTheirFolder(String name) {
    tree.files("class/x", "fw_ver=1", "ifindex=1")
        .files(Tree.port("a"), "lid=1")
        .dir("class/net")
        .dir("bus/auxiliary/devices");
    assertThat(tree.host().device(name)).isEmpty();
    assertThat(tree.host().netdev(name)).isEmpty();
    assertThat(tree.host().portsOf(name)).isEmpty();
    assertThat(tree.host().devicesAtAuxiliary(name)).isEmpty();
  }

  @Test
  void linkLoopIsAProblem() {
    tree.link(Tree.device("a"), "b").link(Tree.device("b"), "a").dir(Tree.device("c"));
    assertThat(tree.host().deviceNames()).containsExactly("c");
    assertThat(tree.host().inventory().problems().get(0).message()).contains("too many levels");
  }

  @Test
  void pipeInACopyIsNeverOpened(@TempDir Path folder) throws Exception {
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/mkfifo")), "needs mkfifo");
    Tree disk = new Tree(folder).files(Tree.device("a"), "board_id=kept");
    assertThat(
            new ProcessBuilder(
                    "/usr/bin/mkfifo", disk.path(Tree.device("a") + "/fw_ver").toString())
                .start()
                .waitFor())
        .isEqualTo(0);
    Inventory inventory =
        org.junit.jupiter.api.Assertions.assertTimeoutPreemptively(
            Duration.ofMinutes(1), () -> disk.host().inventory());
    assertThat(inventory.devices().get(0).boardId()).hasValue("kept");
    assertThat(inventory.problems().get(0).message()).contains("not a regular file");
  }

  @Test
  void propertyAndOverridesRedirectTheStaticEntry(@TempDir Path folder) {
    new Tree(folder).dir(Tree.device("disk"));
    RdmaHost first = tree.dir(Tree.device("first")).host();
    RdmaHost second = new Tree().dir(Tree.device("second")).host();
    System.setProperty("rdmamap.root", folder.toString());
    try {
      RdmaDevices.Redirection outer = RdmaDevices.override(first);
      try (RdmaDevices.Redirection inner = RdmaDevices.override(second)) {
        outer.close();
        assertThat(RdmaDevices.list().get(0).name()).isEqualTo("second");
      }
      assertThat(RdmaDevices.list().get(0).name()).isEqualTo("disk");
    } finally {
      System.clearProperty("rdmamap.root");
    }
  }

  @Test
  void builderKeepsItsSources() {
    InterfaceAddresses source = netdev -> List.of();
    RdmaHost host = tree.host().toBuilder().source(InterfaceAddresses.class, source).build();
    assertThat(host.toBuilder().build().source(InterfaceAddresses.class)).hasValue(source);
    assertThat(host.source(CounterSource.class)).isEmpty();
  }
}
