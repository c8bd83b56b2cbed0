package io.rdmamap.it.netlink;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.google.common.collect.Streams;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.netlink.NetlinkPorts;
import io.rdmamap.netlink.RdmaNetlink;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Damaged replies end in values, problems or a clear exception: never a crash, a hang or a huge
 * allocation.
 */
@Tag("slow")
class NetlinkMutationTest {
  private static final int ROUNDS = 4000;
  private static final int[] AWKWARD = {
    0, 1, 3, 4, 5, 15, 16, 0x7fff, 0x8000, 0xffff, Integer.MAX_VALUE, Integer.MIN_VALUE, -4, -1
  };

  private static byte[] mutate(byte[] datagram, Random random) {
    // Half of the damage goes near the start, where the lengths that govern the rest are.
    int span = random.nextBoolean() ? Math.min(64, datagram.length) : datagram.length;
    int at = random.nextInt(span / 4) * 4;
    int value = AWKWARD[random.nextInt(AWKWARD.length)];
    switch (random.nextInt(6)) {
      case 0 -> datagram[random.nextInt(span)] ^= (byte) (1 << random.nextInt(8));
      case 1 -> Recording.littleEndian(datagram).putInt(at, value);
      case 2 -> Recording.littleEndian(datagram).putShort(at, (short) value);
      case 3 -> Recording.littleEndian(datagram).putShort(at + 2, (short) random.nextInt(104));
      case 4 -> {
        return Arrays.copyOf(datagram, random.nextInt(datagram.length + 8));
      }
      default ->
          System.arraycopy(datagram, at, datagram, random.nextInt(at + 1), datagram.length - at);
    }
    return datagram;
  }

  private static List<String> readEverything(RdmaHost host) {
    List<String> failures = new ArrayList<>();
    try (var netlink = RdmaNetlink.open(host)) {
      var resources = netlink.resources();
      assertThat(resources.toString()).isNotEmpty();
      Streams.concat(
              resources.totalsByOwner().problems().stream(),
              NetlinkPorts.of(netlink).problems().stream(),
              netlink.resourceCounts().problems().stream())
          .forEach(problem -> failures.add(problem.message()));
      netlink
          .hwCounters(DeviceBuilder.of("rxe0").build(), 1)
          .whyEmpty()
          .ifPresent(why -> failures.add(why.toString()));
      netlink.namespaceMode();
    } catch (RdmaException e) {
      failures.add(e.getMessage());
    }
    return failures;
  }

  @Test
  void everyMutationEndsWell() throws IOException {
    var recording = new Recording("6.12");
    RdmaHost host = recording.host();
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    Set<String> kinds = new TreeSet<>();
    readEverything(host); // Loads the classes.

    // The limit only turns a hang into a failure; the rounds take a few seconds.
    assertTimeoutPreemptively(
        Duration.ofMinutes(5),
        () -> {
          var random = new Random(20);
          recording.tamper =
              datagram -> random.nextInt(12) == 0 ? mutate(datagram, random) : datagram;
          for (int round = 0; round < ROUNDS; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            List<String> failures = readEverything(host);
            assertWithMessage("bytes allocated in round %s", round)
                .that(threads.getCurrentThreadAllocatedBytes() - before)
                .isLessThan(4L << 20);
            for (String failure : failures) {
              assertWithMessage("round %s", round)
                  .that(failure)
                  .containsMatch("malformed netlink reply: |kernel|EINVAL");
              kinds.add(failure.replaceAll(".*reply: ", "").replaceAll("-?\\d+", "N"));
            }
          }
        });

    assertThat(kinds)
        .containsAtLeast(
            "a message claims N bytes where N remain",
            "a message's header is cut off after N bytes",
            "attribute N claims N bytes where N remain",
            "attribute N has N bytes but needs N",
            "attribute N has the impossible value N",
            "an rdma_cm ID has no state or no port space",
            "the kernel did not finish its reply in N ms");
  }
}
