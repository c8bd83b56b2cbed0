package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;

import com.google.common.collect.Maps;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.support.Replays;
import io.rdmamap.testkit.FakeHost;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rxe profile, and capturing, against the kernel itself. */
class TestkitFidelityTest {
  private static final Path REAL = Path.of("/");
  private static final String DEVICES = "sys/class/infiniband/";

  /** Each entry's size and content, target or error, without using the library. */
  private static Map<String, String> describe(Path folder) throws IOException {
    Path top = folder.toRealPath();
    Map<String, String> entries = new TreeMap<>();
    try (Stream<Path> walk = Files.walk(top)) {
      for (Path path : (Iterable<Path>) walk::iterator) {
        String name = top.relativize(path).toString();
        // Power management's files are on every device, and have nothing to do with RDMA.
        if (!name.startsWith("power")) {
          entries.put(name, describeOne(path));
        }
      }
    }
    return entries;
  }

  private static String describeOne(Path path) throws IOException {
    if (Files.isSymbolicLink(path)) {
      return "-> " + Files.readSymbolicLink(path);
    } else if (Files.isDirectory(path)) {
      return "folder of size " + Files.size(path);
    }
    try (FileChannel channel = FileChannel.open(path)) {
      return channel.size() + " " + read(channel);
    }
  }

  private static String read(FileChannel channel) {
    ByteBuffer buffer = ByteBuffer.allocate(256);
    try {
      channel.read(buffer, 0);
      return StandardCharsets.UTF_8.decode(buffer.flip()).toString();
    } catch (IOException e) {
      return e.toString();
    }
  }

  private static void assertSame(FakeHost fake, String folder) throws IOException {
    var difference =
        Maps.difference(describe(REAL.resolve(folder)), describe(fake.root().resolve(folder)));
    assertWithMessage("%s, real on the left: %s", folder, difference)
        .that(difference.areEqual())
        .isTrue();
  }

  private static void awaitFile(String path, String start) {
    await(path + " to be " + start, () -> ROOT.sh("cat /" + path).startsWith(start));
  }

  @Test
  void rxeProfileMatchesByteForByteAsBothChange(Guest guest) throws IOException {
    try (FakeHost fake = FakeHost.builder().rxe("twin", "twin0").addresses("twin0").build()) {
      String mac = fake.host().netdev("twin0").orElseThrow().hardwareAddress().orElseThrow();
      String port = DEVICES + "twin/ports/1/";
      guest.netdev("twin0", "address " + mac + " type veth peer name twin1");
      ROOT.sh("ip link set twin1 up");
      awaitFile("sys/class/net/twin0/operstate", "up");
      guest.rxe("twin", "twin0");
      awaitFile(port + "state", "4");

      String[] addresses = {"203.0.113.1", "2001:db8:7::1"};
      for (int i = 0; i < addresses.length; i++) {
        ROOT.sh("ip addr add " + addresses[i] + " dev twin0");
        fake.netdev("twin0").addAddress(addresses[i]);
        String slot = port + "gids/" + (i + 1);
        awaitFile(slot, Files.readString(fake.root().resolve(slot)));
      }
      assertSame(fake, DEVICES + "twin");
      for (String kind : new String[] {"infiniband_verbs/uverbs0", "infiniband_mad/umad0"}) {
        // The first of each kind belongs to rxe0 there, and to the twin here.
        fake.device("twin").rename("rxe0");
        assertSame(fake, "sys/class/" + kind);
        fake.device("rxe0").rename("twin");
      }

      ROOT.sh("ip addr del 203.0.113.1/32 dev twin0; ip link set twin1 down");
      fake.netdev("twin0").removeAddress("203.0.113.1");
      fake.port("twin", 1).linkDown();
      awaitFile(port + "gids/1", "0000:".repeat(7));
      awaitFile(port + "state", "1");
      awaitFile(port + "hw_counters/link_downed", "1");
      assertSame(fake, DEVICES + "twin");

      try (FileChannel real = FileChannel.open(REAL.resolve(port + "state"));
          FileChannel simulated = FileChannel.open(fake.root().resolve(port + "state"))) {
        ROOT.sh("rdma dev set twin name other");
        fake.device("twin").rename("other");
        try {
          assertThat(read(simulated)).isEqualTo(read(real));
        } finally {
          ROOT.sh("rdma link del other");
        }
        fake.device("other").unplug();
        assertThat(read(real)).contains("No such device");
        assertThat(read(simulated)).isEqualTo(read(real));
      }
    }
  }

  @Test
  void captureOfTheKernelReplaysEqually(Guest guest, @TempDir Path temp) {
    guest.netdev("veth0.9", "link veth0 type vlan id 9");
    guest.address("veth0.9", "198.51.100.9/24");
    guest.rpingServer("192.0.2.1", 7191);
    Guest.rping("192.0.2.1", 7191, 3);
    // The VLAN's link-local GID comes last, and nothing may change while we compare.
    RdmaHost real = RdmaHost.at(REAL).toBuilder().filter(DeviceFilter.only("rxe0")).build();
    await(
        "the VLAN's GIDs",
        () ->
            ROOT.sh("cat /" + DEVICES + "rxe0/ports/1/gid_attrs/ndevs/? 2>&1 | grep -c veth0.9; :")
                .startsWith("2"));

    Capture capture = Capture.of(real);
    capture.writeTo(temp.resolve("capture"));
    try (FakeHost replayed = FakeHost.load(temp.resolve("capture"))) {
      RdmaHost host = replayed.host();
      Replays.assertSameAnswers(host, real);
      assertThat(host.counters().ports().get(0).traffic().rxPackets().longValueExact())
          .isGreaterThan(0);
      assertThat(
              host.source(InterfaceAddresses.class).orElseThrow().addressesOf("veth0.9").toString())
          .contains("198.51.100.9");
      assertThat(capture.text())
          .containsMatch("unreadable .*/types/\\{\\d+\\.\\.1023} \"Invalid argument");
    }

    String mac = real.netdev("veth0").orElseThrow().hardwareAddress().orElseThrow();
    String masked = Capture.builder(real).masked().take().text();
    assertThat(masked.replace(":", "")).doesNotContain(mac.substring(9).replace(":", ""));
    assertThat(masked).doesNotContainMatch("192\\.0\\.2|c000:0201|198\\.51|c633:6409");
  }
}
