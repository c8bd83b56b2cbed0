package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.it.kernel.Live.HOST;
import static io.rdmamap.it.kernel.Live.RXE0;
import static io.rdmamap.it.kernel.Live.RXE1;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.internal.value.PortBuilder;
import io.rdmamap.it.kernel.guest.Caller;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.support.cli.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

/** Other users, other network namespaces and other roots. */
class ContainerTest {
  /** Prints three lines: the inventory, the counters, and how a look at process 1 ends. */
  static final class Probe {
    public static void main(String[] args) {
      System.out.println(HOST.inventory());
      System.out.println(values(HOST.counters()));
      try {
        System.out.println(RdmaHost.ofProcess(1).deviceNames());
      } catch (RdmaException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  private static List<?> values(CounterSnapshot snapshot) {
    return List.of(
        snapshot.problems(), snapshot.ports().stream().map(PortCounters::counters).toList());
  }

  @Test
  void unprivilegedUserSeesWhatRootDoes() {
    Outcome outcome = Caller.NOBODY.java(Probe.class);

    List<String> lines = outcome.text().lines().toList();
    assertThat(outcome.err()).isEmpty();
    assertThat(lines.get(0)).isEqualTo(HOST.inventory().toString());
    assertThat(lines.get(1)).isEqualTo(values(HOST.counters()).toString());
    assertThat(lines.get(2)).contains("/proc/1/root");
    assertThat(lines.get(2)).ignoringCase().contains("permission denied");
  }

  /** The MTU comes from a netdev, which another namespace does not see. */
  private static RdmaDevice withoutMtu(RdmaDevice device) {
    return DeviceBuilder.from(device)
        .ports(
            device.ports().stream()
                .map(port -> PortBuilder.from(port).derivedMtu(OptionalInt.empty()).build())
                .toList())
        .build();
  }

  @Test
  void otherNamespaceHasTheDevicesButNoCounters(Guest guest) {
    Caller inside = guest.namespace("pod");
    RdmaHost pod = hostOf(guest, inside, "true");

    Inventory inventory = pod.inventory();
    assertThat(inventory.problems()).isEmpty();
    assertThat(inventory.devices())
        .isEqualTo(HOST.devices().stream().map(ContainerTest::withoutMtu).toList());
    assertThat(pod.netdev("veth0")).isEmpty();
    assertThat(pod.physicalNetdevsOf(RXE0)).isEmpty();
    PortCounters port = pod.counters().port(RXE0).orElseThrow();
    assertThat(port.reading(CounterGroup.HARDWARE, "sent_pkts").reason())
        .hasValue(Reading.Reason.NOT_EXPOSED);
    assertThat(port.traffic().txPackets().reason()).hasValue(Reading.Reason.NOT_EXPOSED);

    assertThat(inside.java(Probe.class).text().lines().limit(2).toList())
        .containsExactly(inventory.toString(), values(pod.counters()).toString());
  }

  @Test
  void processRootDecidesWhichNodesArePresent(Guest guest) {
    RdmaHost pod =
        hostOf(
            guest,
            ROOT.through("unshare", "-m"),
            "mount -t tmpfs none /dev/infiniband; touch /dev/infiniband/rdma_cm");

    assertThat(
            pod.device("rxe0").orElseThrow().charDevices().stream()
                .filter(CharDevice::isPresent)
                .map(CharDevice::name)
                .toList())
        .containsExactly("rdma_cm");
    assertThat(values(pod.counters())).isEqualTo(values(HOST.counters()));
  }

  @Test
  void processThatHasEndedIsNamed(Guest guest) {
    Process process = guest.start(ROOT, "sleep", "600");
    RdmaHost host = RdmaHost.ofProcess(process.pid());
    Caller.stop(process);

    assertThat(assertThrows(RdmaException.class, host::devices))
        .hasMessageThat()
        .contains("/proc/" + process.pid());
    assertThrows(RdmaException.class, () -> RdmaHost.ofProcess(process.pid()));
  }

  @Test
  void sysfsMountedElsewhereIsARoot(Guest guest) {
    guest.change(
        "mkdir /sys-host; mount -t sysfs none /sys-host", "umount /sys-host; rmdir /sys-host");

    assertThat(RdmaHost.at(Path.of("/sys-host")).inventory().ports())
        .isEqualTo(HOST.inventory().ports());
    JsonNode counters = Outcome.ofRdmamap("counters", "--json", "--root", "/sys-host").json();
    assertThat(counters.at("/ports/0/hwCounters/sent_pkts"))
        .isEqualTo(Guest.rdma("statistic show link rxe0/1").at("/0/sent_pkts"));
  }

  @Test
  void podsOwnNetdevIsNotTheHostsOfTheSameName(Guest guest) {
    Caller inside = guest.namespace("pod");
    inside.sh("ip link add veth0 type dummy; ip link set veth0 up");
    RdmaHost pod = hostOf(guest, inside, "true");

    assertThat(pod.portsOf("veth0")).isEmpty();
    assertThat(pod.physicalNetdevsOf(RXE0)).isEmpty();
    assertThat(HOST.portsOf("veth0")).containsExactly(RXE0);
  }

  @Test
  void podsMacvlansOfOneNameLeadToTheirOwnPorts(Guest guest) {
    RdmaHost first = macvlanPod(guest, "first", "net1", 0, "198.51.100.10");
    RdmaHost second = macvlanPod(guest, "second", "net1", 1, "198.51.100.11");

    assertThat(Live.gidOf(first, "rxe0", "198.51.100.10").flatMap(gid -> gid.netdev()))
        .isEqualTo(Optional.of("net1"));
    assertThat(first.portsOf("net1")).containsExactly(RXE0);
    assertThat(second.portsOf("net1")).containsExactly(RXE1);
  }

  @Test
  void podsMacvlanMayHaveItsParentsName(Guest guest) {
    RdmaHost pod = macvlanPod(guest, "pod", "veth0", 0, "198.51.100.10");

    assertThat(pod.portsOf("veth0")).containsExactly(RXE0);
  }

  @Test
  void hostsOwnNetdevIsNotAPodsMacvlanOfTheSameName(Guest guest) {
    macvlanPod(guest, "pod", "eth0", 0, "198.51.100.10");
    guest.netdev("eth0", "type dummy");

    assertThat(HOST.portsOf("eth0")).isEmpty();
  }

  private static RdmaHost macvlanPod(
      Guest guest, String namespace, String netdev, int device, String address) {
    Caller inside = guest.namespace(namespace);
    guest.change(
        "ip link add link veth" + device + " name moving netns " + namespace + " type macvlan",
        "ip -n " + namespace + " link del " + netdev);
    inside.sh(
        """
        echo 0 >/proc/sys/net/ipv6/conf/moving/accept_dad
        ip link set moving name %1$s up
        ip addr add %2$s/24 dev %1$s
        """
            .formatted(netdev, address));
    Live.awaitGid("rxe" + device, address);
    return hostOf(guest, inside, "true");
  }

  /** Starts a process that runs a script and then waits, and returns the host as it sees it. */
  private static RdmaHost hostOf(Guest guest, Caller caller, String script) {
    Process process = guest.start(caller, "sh", "-ec", script + "; exec sleep 600");
    await(
        "the pod to start",
        () -> process.info().command().filter(path -> path.endsWith("/sleep")).isPresent());
    return RdmaHost.ofProcess(process.pid());
  }
}
