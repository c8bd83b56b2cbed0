package io.rdmamap.testkit;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which the fake's files are sysfs's and not jimfs's. */
class FaultTest {
  private static final String DEVICE = "/sys/class/infiniband/mlx5_1";
  private static final String PORT = DEVICE + "/ports/1";
  private static final String ERRORS = PORT + "/counters/symbol_error";

  private final FakeHost fake = FakeHost.builder().mlx5("mlx5_1").mlx5("mlx5_10").build();

  @AfterEach
  void close() {
    fake.assertNoOpenHandles();
    fake.close();
  }

  private Path path(String path) {
    return fake.root().resolve(path);
  }

  private static String read(FileChannel channel, long offset) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocateDirect(64);
    channel.read(buffer, offset);
    return UTF_8.decode(buffer.flip()).toString();
  }

  @Test
  void emptyGidSlotOpensAndThenFails() throws IOException {
    try (FileChannel channel = FileChannel.open(path(PORT + "/gid_attrs/types/5"))) {
      IOException e = assertThrows(IOException.class, () -> read(channel, 0));
      assertThat(e.getClass()).isEqualTo(IOException.class);
      assertThat(e).hasMessageThat().isEqualTo("Invalid argument");
    }
    assertThat(Files.readString(path(PORT + "/gids/5"))).isEqualTo("0000:".repeat(7) + "0000\n");
  }

  @Test
  void everyAttributeClaimsAPage() throws IOException {
    assertThat(Files.size(path(ERRORS))).isEqualTo(4096);
    assertThat(Files.getAttribute(path(ERRORS), "size")).isEqualTo(4096L);
    assertThat(Files.readAllBytes(path(ERRORS))).hasLength(2);
    assertThat(Files.isRegularFile(path("/dev/infiniband/uverbs0"))).isFalse();
    assertThat(Files.exists(path("/dev/infiniband/uverbs0"))).isTrue();
  }

  @Test
  void onlyOffsetZeroFetchesAFreshValue() throws IOException {
    fake.port("mlx5_1", 1).setCounter("symbol_error", 123);
    try (FileChannel channel = FileChannel.open(path(ERRORS))) {
      assertThat(read(channel, 0)).isEqualTo("123\n");
      fake.port("mlx5_1", 1).setCounter("symbol_error", 4567);
      assertThat(read(channel, 1)).isEqualTo("23\n");
      assertThat(read(channel, 0)).isEqualTo("4567\n");
    }
    assertThat(fake.log().reads()).containsExactly(ERRORS, ERRORS);
    assertThat(fake.log().opens()).containsExactly(ERRORS);
  }

  @Test
  void openFileFollowsARenameAndDiesWithItsDevice() throws IOException {
    try (FileChannel channel = FileChannel.open(path(ERRORS))) {
      FakeDevice device = fake.device("mlx5_1").rename("ibp17s0");
      device.port(1).advanceCounter("symbol_error", 2);
      assertThat(read(channel, 0)).isEqualTo("2\n");

      device.rename("mlx5_1").replug();
      assertThat(Files.readString(path(ERRORS))).isEqualTo("0\n");
      assertThat(assertThrows(IOException.class, () -> read(channel, 0)))
          .hasMessageThat()
          .isEqualTo("No such device");
    }
  }

  @Test
  void faultReachesAnOpenFileAndHeals() throws IOException {
    try (FileChannel channel = FileChannel.open(path(ERRORS))) {
      fake.fail(PORT + "/counters", Fault.IO_ERROR);
      fake.port("mlx5_1", 1).advanceCounter("symbol_error", 9);
      assertThrows(IOException.class, () -> read(channel, 0));
      fake.heal(PORT);
      assertThat(read(channel, 0)).isEqualTo("9\n");
    }
  }

  @Test
  void faultSurvivesAReplugAndCostsOneValue() {
    fake.fail(ERRORS, Fault.TIMED_OUT).device("mlx5_1").replug();
    var port = fake.host().counters().requirePort("mlx5_1", 1);
    assertThat(port.reading(CounterGroup.PORT, "symbol_error").isAvailable()).isFalse();
    assertThat(port.reading(CounterGroup.PORT, "link_downed").isAvailable()).isTrue();
  }

  @Test
  void permissionIsCheckedAtOpenOnly() throws IOException {
    try (FileChannel channel = FileChannel.open(path(DEVICE + "/fw_ver"))) {
      fake.fail(DEVICE + "/fw_ver", Fault.PERMISSION_DENIED);
      assertThat(read(channel, 0)).isEqualTo("28.39.1002\n");
    }
    assertThat(Files.isReadable(path(DEVICE + "/fw_ver"))).isFalse();
    assertThat(fake.host().inventory().problems().stream().map(Problem::path))
        .containsExactly(DEVICE + "/fw_ver");
  }

  @Test
  void deniedFolderHidesWhetherAnythingIsInIt() {
    fake.fail("/sys/class/infiniband", Fault.PERMISSION_DENIED);
    assertThrows(AccessDeniedException.class, () -> Files.readSymbolicLink(path(DEVICE)));
    assertThrows(AccessDeniedException.class, () -> Files.size(path(DEVICE + "9")));
    assertThat(assertThrows(RdmaException.class, () -> fake.host().devices()))
        .hasMessageThat()
        .contains("permission denied");
  }

  @Test
  void interruptClosesAChannelButNotTheFake() throws IOException {
    FileChannel channel = FileChannel.open(path(ERRORS));
    Thread.currentThread().interrupt();
    try {
      assertThrows(ClosedByInterruptException.class, () -> read(channel, 0));
      assertThat(fake.port("mlx5_1", 1).advanceCounter("symbol_error", 1).counter("symbol_error"))
          .isEqualTo(1);
    } finally {
      Thread.interrupted();
    }
    assertThat(channel.isOpen()).isFalse();
  }

  @Test
  void leaksAreNamed() throws IOException {
    try (var unused = Files.list(path(PORT));
        var channel = Files.newInputStream(path(ERRORS))) {
      assertThat(fake.openHandles()).containsExactly(PORT, ERRORS);
      assertThat(assertThrows(AssertionError.class, fake::assertNoOpenHandles))
          .hasMessageThat()
          .contains(ERRORS);
    }
  }

  @Test
  void logShowsThatAFilteredDeviceWasNotTouched() {
    RdmaHost host = fake.host().toBuilder().filter(DeviceFilter.except("mlx5_1")).build();
    host.devices();
    host.counters();
    assertThat(fake.log().under("mlx5_1").touched()).isEmpty();
    assertThat(fake.log().under("mlx5_10").under("ports/1/counters").reads()).hasSize(21);
    assertThat(fake.log().writes()).isEmpty();
    assertThat(fake.log().under("/dev").opens()).isEmpty();
  }

  @Test
  void fullLogRefusesToAnswer() throws IOException {
    try (FileChannel channel = FileChannel.open(path(ERRORS))) {
      ByteBuffer buffer = ByteBuffer.allocate(8);
      for (int i = 0; i < 250_000; i++) {
        channel.read(buffer.clear(), 0);
      }
    }
    assertThrows(IllegalStateException.class, () -> fake.log().under("mlx5_10").reads());
    fake.log().clear();
    assertThat(fake.log().touched()).isEmpty();
  }

  @Test
  void rootTakesOrdinaryWrites() throws IOException {
    Files.writeString(path(PORT + "/state"), "1: DOWN\n");
    Files.writeString(path(PORT + "/gid_attrs/types/5"), "RoCE v2\n");
    assertThat(RdmaHost.at(fake.root()).devices().get(0).ports().get(0).isActive()).isFalse();
    assertThat(Files.readAllLines(path(PORT + "/gid_attrs/types/5"))).containsExactly("RoCE v2");
    assertThat(fake.log().writes()).hasSize(2);
  }

  @Test
  void rootIsAnOrdinaryPath(@TempDir Path temp) throws IOException {
    Path port = path(PORT).toRealPath();
    assertThat(port.toString()).matches("/sys/devices/.*/infiniband/mlx5_1/ports/1");
    assertThat(Files.isSameFile(port, path(PORT))).isTrue();
    assertThat(port.resolve("..//1/./lid/").normalize().getParent().toString())
        .isEqualTo(port.toString());
    assertThat(path(DEVICE).relativize(path(ERRORS)).toString())
        .isEqualTo("ports/1/counters/symbol_error");
    try (var found = Files.newDirectoryStream(port, "*state")) {
      assertThat(found).containsExactly(port.resolve("state"), port.resolve("phys_state"));
    }
    Path copy = Files.copy(port.resolve("state"), temp.resolve("state"));
    assertThat(Files.readString(copy)).isEqualTo("4: ACTIVE\n");
  }

  @Test
  void exportReadsTheSameFromDisk(@TempDir Path temp) throws IOException {
    try (FakeHost node = FakeHost.of(HostPreset.SRIOV_HOST)) {
      Path folder = node.exportTo(temp.resolve("new/host"));
      assertThat(RdmaHost.at(folder).inventory()).isEqualTo(node.host().inventory());
      assertThat(RdmaHost.at(folder).counters().ports()).isEqualTo(node.host().counters().ports());
      assertThat(folder.resolve("sys/class/infiniband/mlx5_5/device").toRealPath().toString())
          .startsWith(folder.toRealPath().toString());
      assertThrows(IllegalArgumentException.class, () -> node.exportTo(folder));
    }
  }
}
