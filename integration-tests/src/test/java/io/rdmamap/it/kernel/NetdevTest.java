package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.it.kernel.Live.HOST;
import static io.rdmamap.it.kernel.Live.RXE0;
import static io.rdmamap.it.kernel.Live.RXE1;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;

import io.rdmamap.device.Netdev;
import io.rdmamap.device.PortId;
import io.rdmamap.it.kernel.guest.Guest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class NetdevTest {
  @Test
  void vlanMapsBothWays(Guest guest) {
    guest.netdev("blue", "link veth1 type vlan id 7");
    guest.address("blue", "198.51.100.2/24");
    Live.awaitGid("rxe1", "198.51.100.2");

    assertThat(HOST.portsOf("blue")).containsExactly(RXE1);
    assertThat(HOST.netdevsOf(RXE1)).containsExactly("veth1", "blue").inOrder();
    assertThat(HOST.physicalNetdevsOf(RXE1)).containsExactly("veth1");
    Netdev vlan = HOST.netdev("blue").orElseThrow();
    var expected = ROOT.run("ip", "-j", "link", "show", "blue").json().get(0);
    assertThat(vlan.index()).hasValue(expected.get("ifindex").asInt());
    assertThat(vlan.hardwareAddress()).hasValue(expected.get("address").asText());
    assertThat(vlan.lowers()).containsExactly(expected.get("link").asText());
  }

  @Test
  void macvlanMapsBothWays(Guest guest) {
    guest.netdev("mv0", "link veth0 type macvlan");
    guest.address("mv0", "198.51.100.1/24");
    Live.awaitGid("rxe0", "198.51.100.1");

    assertThat(HOST.portsOf("mv0")).containsExactly(RXE0);
    assertThat(HOST.netdevsOf(RXE0)).containsExactly("veth0", "mv0").inOrder();
  }

  @Test
  void ordinaryNetdevAndTheOtherEndOfAVethAreNotConfused() {
    assertThat(HOST.portsOf("veth0")).containsExactly(RXE0);
    assertThat(HOST.portsOf("lo")).isEmpty();
    assertThat(HOST.portsOf("absent0")).isEmpty();
    assertThat(HOST.portsOf("bonding_masters")).isEmpty();
  }

  @Test
  void renamedNetdevIsFoundByItsNewName(Guest guest) {
    guest.change("ip link add old0 type dummy", "ip link del new0");
    guest.rxe("rxe2", "old0");
    ROOT.sh("ip link set old0 name new0");

    assertThat(HOST.portsOf("new0")).containsExactly(new PortId("rxe2", 1));
    assertThat(HOST.portsOf("old0")).isEmpty();
  }

  @Test
  void deviceOnABond(Guest guest) {
    bond(guest);
    guest.rxe("rxe2", "team0");
    guest.netdev("team0.77", "link team0 type vlan id 77");
    guest.address("team0.77", "198.51.100.7/24");
    Live.awaitGid("rxe2", "198.51.100.7");

    PortId port = new PortId("rxe2", 1);
    assertThat(HOST.portsOf("team0")).containsExactly(port);
    assertThat(HOST.portsOf("team0.77")).containsExactly(port);
    assertThat(HOST.netdevsOf(port)).containsExactly("team0", "team0.77").inOrder();
    assertThat(HOST.physicalNetdevsOf(port)).containsExactly("leg0", "leg1");
  }

  @Test
  void bondOverTwoDevices(Guest guest) {
    bond(guest);
    guest.rxe("rxe2", "leg0");
    guest.rxe("rxe3", "leg1");
    guest.netdev("team0.77", "link team0 type vlan id 77");
    guest.address("team0.77", "198.51.100.7/24");
    Live.awaitGid("rxe2", "198.51.100.7");

    PortId first = new PortId("rxe2", 1);
    PortId second = new PortId("rxe3", 1);
    assertThat(HOST.portsOf("team0")).containsExactly(first, second);
    assertThat(HOST.portsOf("team0.77")).containsExactly(first, second);
    assertThat(HOST.portsOf("leg1")).containsExactly(second);
    assertThat(HOST.netdevsOf(first)).containsAtLeast("leg0", "team0.77").inOrder();
    assertThat(HOST.physicalNetdevsOf(first)).containsExactly("leg0");
  }

  @Test
  void lookUpAmongEightDevicesTakesUnderFiftyReads(Guest guest) throws IOException {
    for (int n = 2; n < 8; n++) {
      guest.netdev("nic" + n, "type dummy");
      guest.rxe("rxe" + n, "nic" + n);
    }
    guest.netdev("nic7.5", "link nic7 type vlan id 5");
    assertThat(HOST.deviceNames()).hasSize(8);

    for (String netdev : List.of("nic7", "nic7.5")) {
      // The first call also reads class files.
      assertThat(HOST.portsOf(netdev)).containsExactly(new PortId("rxe7", 1));
      long reads = readsOf(() -> HOST.portsOf(netdev));
      System.out.println("     portsOf(" + netdev + ") among 8 devices: " + reads + " reads");
      assertThat(reads).isLessThan(50);
    }
    // Shows that the kernel counts these reads at all: a GID table has 1024 slots.
    assertThat(readsOf(() -> HOST.device("rxe7"))).isAtLeast(1024);
  }

  private static void bond(Guest guest) {
    guest.netdev("team0", "type bond mode active-backup");
    for (String leg : List.of("leg0", "leg1")) {
      guest.change(
          "ip link add " + leg + " type dummy; ip link set " + leg + " master team0",
          "ip link del " + leg);
    }
  }

  /** Returns the read system calls that the kernel charges to this thread for some work. */
  private static long readsOf(Runnable work) throws IOException {
    readsSoFar();
    long first = readsSoFar();
    long second = readsSoFar();
    work.run();
    return readsSoFar() - second - (second - first);
  }

  private static long readsSoFar() throws IOException {
    String io = Files.readString(Path.of("/proc/thread-self/io"));
    int start = io.indexOf("syscr: ") + "syscr: ".length();
    return Long.parseLong(io.substring(start, io.indexOf('\n', start)));
  }
}
