package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.it.kernel.guest.Caller.NOBODY;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.PortLanes;
import io.rdmamap.ethtool.Statistic;
import io.rdmamap.ethtool.Statistics;
import io.rdmamap.ethtool.internal.source.EthtoolSource;
import io.rdmamap.it.kernel.guest.Guest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A veth has no lanes, but it has real ethtool statistics, whose number follows its channels. */
class LanesTest {
  private static final List<EthtoolSource> SOURCES =
      List.of(EthtoolSource.ioctl(), EthtoolSource.program());

  private static LaneReader reader(String root, EthtoolSource source) {
    return LaneReader.of(
        RdmaHost.builder().root(Path.of(root)).source(EthtoolSource.class, source).build());
  }

  private static Problem.Kind failure(Runnable read) {
    return assertThrows(RdmaException.class, read::run).kind();
  }

  @Test
  void bothSourcesGiveWhatEthtoolPrints() {
    String printed = ROOT.sh("ethtool -S veth0");
    for (EthtoolSource source : SOURCES) {
      assertThat(read(source, "veth0").toText()).isEqualTo(printed);
      assertThat(source.statistics("lo")).isEmpty();
      assertThat(failure(() -> read(source, "none0"))).isEqualTo(Problem.Kind.VANISHED);
      assertThat(failure(() -> read(source, "veth0:1"))).isEqualTo(Problem.Kind.VANISHED);
    }
  }

  @Test
  void bothSourcesAgreeWhileTheChannelCountKeepsChanging(Guest guest) {
    guest.netdev("many0", "numtxqueues 256 numrxqueues 256 type veth peer name many1");
    // The names of 256 channels outgrow the buffer that those of 1 get.
    Set<Statistics> whole = new HashSet<>();
    for (int channels : new int[] {1, 256, 7}) {
      whole.add(
          Statistics.parse(ROOT.sh("ethtool -L many0 rx " + channels + "; ethtool -S many0")));
    }
    assertThat(whole).hasSize(3);
    guest.start(
        ROOT, "sh", "-c", "while :; do for n in 1 256 7; do ethtool -L many0 rx $n; done; done");
    for (EthtoolSource source : SOURCES) {
      Statistics previous = read(source, "many0");
      int changes = 0;
      for (int read = 0; changes < 30; read++) {
        assertThat(read).isLessThan(100_000);
        Statistics now = read(source, "many0");
        assertThat(now).isIn(whole);
        changes += now.equals(previous) ? 0 : 1;
        previous = now;
      }
    }
  }

  @Test
  void aPortIsFollowedDownItsVlanAndBond(Guest guest) {
    guest.netdev("left0", "type veth peer name left1");
    guest.netdev("right0", "type veth peer name right1");
    guest.netdev("team0", "type bond mode active-backup");
    ROOT.sh("for n in left0 right0; do ip link set $n down; ip link set $n master team0; done");
    guest.netdev("team0.7", "link team0 type vlan id 7");
    guest.address("team0.7", "198.51.100.7/24");
    guest.rxe("rxe7", "team0");
    for (EthtoolSource source : SOURCES) {
      PortLanes port = reader("/", source).port(new PortId("rxe7", 1));
      assertThat(port.lanes().keySet()).containsExactly("left0", "right0");
      assertThat(port.lanes().get("left0").statistics().first("peer_ifindex"))
          .isEqualTo(
              Reading.of(Long.parseLong(ROOT.sh("cat /sys/class/net/left1/ifindex").strip())));
      assertThat(port.whyNoLanes().orElseThrow()).contains("no per-priority counter");
    }
  }

  @Test
  void aMountedHostIsAnsweredAndANamesakeIsNot(Guest guest) {
    guest.change(
        "mkdir -p /tmp/lanes-host/sys; mount -o bind,ro /sys /tmp/lanes-host/sys",
        "umount /tmp/lanes-host/sys");
    String index = ROOT.sh("cat /sys/class/net/veth0/ifindex").strip();
    var other = guest.namespace("lanes");
    other.sh("ip link add veth0 index " + index + " type veth peer name other0 index 900");
    String otherRoot = "/proc/" + guest.start(other, "sleep", "600").pid() + "/root";
    await("the namespace's sysfs", () -> Files.exists(Path.of(otherRoot, "sys/class/net/other0")));
    for (EthtoolSource source : SOURCES) {
      assertThat(reader("/tmp/lanes-host", source).netdev("veth0").statistics())
          .isEqualTo(read(source, "veth0"));
      for (String netdev : List.of("veth0", "other0")) {
        assertThat(
                assertThrows(RdmaException.class, () -> reader(otherRoot, source).netdev(netdev)))
            .hasMessageThat()
            .contains("cannot be asked for statistics");
      }
    }
  }

  @Test
  void aNameLikeAnOptionIsOnlyEverAName(Guest guest) {
    guest.change("ip link add name -h type veth peer name dash0", "ip link del dash0");
    assertThat(read(EthtoolSource.ioctl(), "-h").first("peer_ifindex"))
        .isEqualTo(Reading.of(Long.parseLong(ROOT.sh("cat /sys/class/net/dash0/ifindex").strip())));
    assertThat(failure(() -> read(EthtoolSource.program(), "-h"))).isEqualTo(Problem.Kind.FAILED);
  }

  @Test
  void theCommandNeedsNoPrivilege() {
    JsonNode json = NOBODY.rdmamap("lanes", "--json", "--raw", "--device", "rxe0").json();
    assertThat(json.get("problems").size()).isEqualTo(0);
    assertThat(json.at("/netdevs/0/netdev").asText()).isEqualTo("veth0");
    assertThat(json.at("/netdevs/0/statistics/0/name").asText()).isEqualTo("peer_ifindex");
  }

  private static Statistics read(EthtoolSource source, String netdev) {
    return Statistics.of(
        source.statistics(netdev).stream()
            .map(each -> new Statistic(each.getKey(), each.getValue()))
            .toList());
  }
}
