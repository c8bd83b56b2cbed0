package io.rdmamap.it.kernel;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PortId;
import io.rdmamap.it.kernel.guest.Caller;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.job.Allocator;
import io.rdmamap.job.Lease;
import io.rdmamap.placement.ContainerDevices;
import io.rdmamap.placement.Endpoint;
import io.rdmamap.support.cli.Outcome;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The kernel and its tools judge our choices: traffic must flow, and a dead link must be seen. */
class PlacementAndHealthTest {
  private final RdmaHost host = RdmaHost.at(Path.of("/"));

  @Test
  void chosenVlanGidCarriesTraffic(Guest guest) throws InterruptedException {
    guest.netdev("veth0.77", "link veth0 type vlan id 77");
    guest.netdev("veth1.77", "link veth1 type vlan id 77");
    // An address that comes and goes leaves a hole before the one that is looked up.
    guest.address("veth0.77", "203.0.113.9/24");
    endpoint("203.0.113.9");
    guest.address("veth0.77", "198.51.100.1/24");
    guest.address("veth1.77", "198.51.100.2/24");
    JsonNode server = endpoint("198.51.100.1");
    JsonNode client = endpoint("198.51.100.2");
    ROOT.sh("ip addr del 203.0.113.9/24 dev veth0.77");
    assertThat(server.path("netdev").asText()).isEqualTo("veth0.77");
    assertThat(client.path("netdev").asText()).isEqualTo("veth1.77");

    long before = received("rxe0");
    Process listener = guest.start(ROOT, pingpong(server).toArray(String[]::new));
    await("the server to listen", () -> ROOT.sh("ss -ltn").contains(":18515"));
    List<String> command = pingpong(client);
    command.add("127.0.0.1");
    String output = ROOT.run(command.toArray(String[]::new)).text();

    assertThat(output).containsMatch("local address: .*GID ::ffff:198.51.100.2\n");
    assertThat(output).containsMatch("remote address: .*GID ::ffff:198.51.100.1\n");
    assertThat(output).contains("50 iters in");
    assertThat(listener.waitFor()).isEqualTo(0);
    assertThat(received("rxe0") - before).isAtLeast(50);
  }

  @Test
  void aJobRunsOnWhatEnvGaveAndItsLeaseCountsAsTheKernelDoes(Guest guest)
      throws InterruptedException {
    long before = received("rxe0");
    Lease lease = Allocator.of(host).acquireRails(List.of(new PortId("rxe0", 1)));
    String job =
        "%s\nexec ibv_rc_pingpong -n 50 -d ${UCX_NET_DEVICES%%:*} -g $NCCL_IB_GID_INDEX %s";
    String own = Outcome.ofRdmamap("env", "--device=rxe0").text();
    Process listener = guest.start(ROOT, "sh", "-c", job.formatted(own, ""));
    await("the server to listen", () -> ROOT.sh("ss -ltn").contains(":18515"));
    String output =
        ROOT.sh(job.formatted(Outcome.ofRdmamap("env", "--device=rxe1").text(), "127.0.0.1"));
    assertThat(listener.waitFor()).isEqualTo(0);
    lease.close();

    assertThat(output).containsMatch("remote address: .*GID ::ffff:192.0.2.1\n");
    assertThat(output).contains("50 iters in");
    lease.variables().forEach((name, value) -> assertThat(own).contains(name + "='" + value + "'"));
    lease.deviceNodes().forEach(node -> ROOT.sh("test -c " + node.path()));
    long counted = lease.usage().traffic().rxPackets().longValueExact();
    assertThat(counted).isAtLeast(50);
    assertThat(counted).isEqualTo(received("rxe0") - before);
    // Soft-RoCE counts no bytes on these kernels.
    assertThat(lease.usage().gaps()).containsExactly("rxe0/1: it has no count of bytes");
  }

  private static JsonNode endpoint(String address) {
    Supplier<JsonNode> found =
        () ->
            Outcome.ofRdmamap("endpoints", "--json", "--address", address).json().path("endpoints");
    await("a GID for " + address, () -> !found.get().isEmpty());
    return getOnlyElement(found.get());
  }

  private static List<String> pingpong(JsonNode endpoint) {
    return Lists.newArrayList(
        "ibv_rc_pingpong",
        "-n",
        "50",
        "-d",
        endpoint.path("device").asText(),
        "-i",
        endpoint.path("port").asText(),
        "-g",
        endpoint.path("gidIndex").asText());
  }

  private static long received(String device) {
    return Long.parseLong(
        ROOT.sh("cat /sys/class/infiniband/" + device + "/ports/1/hw_counters/rcvd_pkts").strip());
  }

  @Test
  void doctorNoticesALinkGoingDown(Guest guest) throws InterruptedException {
    guest.netdev("spare0", "type veth peer name spare1");
    ROOT.sh("ip link set spare1 up");
    guest.address("spare0", "198.51.100.7/24");
    guest.rxe("rxe7", "spare0");
    await("rxe7", () -> host.device("rxe7").orElseThrow().ports().get(0).isActive());
    assertThat(Outcome.ofRdmamap("doctor", "--interval", "0.2").text())
        .startsWith("HEALTHY: 3 ports");

    // The link falls while the command sleeps between its two samples.
    Outcome[] outcome = new Outcome[1];
    Thread doctor =
        new Thread(() -> outcome[0] = Outcome.ofRdmamap("doctor", "--json", "--interval", "5"));
    doctor.start();
    await(
        "the interval",
        () ->
            Arrays.stream(doctor.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("pause")));
    ROOT.sh("ip link set spare0 down");
    doctor.join();

    assertThat(outcome[0].status()).isEqualTo(2);
    JsonNode findings = Outcome.parse(outcome[0].out()).path("findings");
    assertThat(
            findings
                .valueStream()
                .filter(f -> f.path("severity").asText().equals("FAILED"))
                .map(f -> f.path("rule").asText() + " " + f.path("device").asText()))
        .containsExactly("port-state rxe7", "link-flap rxe7");
    // Afterwards it is a dead rail, unless the others are all that is expected.
    assertThat(Outcome.ofRdmamap("doctor", "--interval", "0.2").status()).isEqualTo(1);
    assertThat(Outcome.ofRdmamap("doctor", "--expect-ports", "2").status()).isEqualTo(0);
    assertThat(Outcome.ofRdmamap("doctor", "--expect-ports", "rxe7/1").status()).isEqualTo(2);
  }

  @Test
  void doctorEndsFailedWhenNoLinkIsLeft(Guest guest) {
    List<String> devices = List.of("rxe7", "rxe8", "rxe9");
    for (String device : devices) {
      guest.netdev(device + "a", "type veth peer name " + device + "b");
      ROOT.sh("ip link set " + device + "b up");
      guest.address(device + "a", "198.51.100." + device.charAt(3) + "/24");
      guest.rxe(device, device + "a");
    }
    Supplier<String> verdict = () -> Outcome.ofRdmamap("doctor", "--device=^rxe0,rxe1").out();
    await("the links", () -> verdict.get().startsWith("HEALTHY: 3 ports"));

    for (String device : devices) {
      ROOT.sh("ip link set " + device + "a down");
      await(device, () -> !host.device(device).orElseThrow().ports().get(0).isActive());
      assertThat(verdict.get()).startsWith(device.equals("rxe9") ? "FAILED" : "DEGRADED");
    }
  }

  @Test
  void liveAddressesSpeakOnlyForTheSameInterface(Guest guest) {
    assertThat(host.interfaceAddresses().addressesOf("veth0"))
        .contains(InetAddresses.forString("192.0.2.1"));

    // The container's veth0 is another interface, so this process's addresses are not its own.
    Caller pod = guest.namespace("pod");
    pod.sh("ip link add veth0 type veth peer name veth9");
    RdmaHost inside = rootOf(guest, pod, "veth9");
    assertThat(inside.netdev("veth0")).isPresent();
    assertThat(inside.interfaceAddresses().addressesOf("veth0")).isEmpty();
  }

  @Test
  void podFindsItsOwnAddress(Guest guest) {
    Caller pod = guest.namespace("pod");
    guest.netdev("net1", "link veth0 type macvlan mode bridge");
    ROOT.sh("ip link set net1 netns pod");
    pod.sh("ip link set net1 up; ip addr add 192.0.2.12/24 dev net1");
    RdmaHost inside = rootOf(guest, pod, "net1");
    InetAddress address = InetAddresses.forString("192.0.2.12");
    await("its GID", () -> inside.endpoints().withAddress(address).first().isPresent());

    Endpoint own = inside.endpoints().withAddress(address).first().orElseThrow();
    assertThat(pod.sh("cat /sys/class/infiniband/rxe0/ports/1/gids/" + own.gidIndex()))
        .endsWith("ffff:c000:020c\n");
    assertThat(inside.endpoints().onPort(own.portId()).first()).hasValue(own);
  }

  private static RdmaHost rootOf(Guest guest, Caller pod, String netdev) {
    long pid = guest.start(pod, "sleep", "300").pid();
    await(
        "the pod's sysfs",
        () -> Files.exists(Path.of("/proc/" + pid + "/root/sys/class/net", netdev)));
    return RdmaHost.ofProcess(pid);
  }

  @Test
  void listedNodesAreEnoughForAContainer() {
    ContainerDevices needs = ContainerDevices.of(List.of(host.device("rxe1").orElseThrow()));
    assertThat(needs.missing()).isEmpty();
    String nodes =
        needs.nodes().stream()
            .map(
                node ->
                    "mknod "
                        + node.path()
                        + " c "
                        + node.major().orElseThrow()
                        + " "
                        + node.minor().orElseThrow())
            .collect(joining("; "));
    String seen =
        ROOT.through("unshare", "-m")
            .sh(
                "mount -t tmpfs none /dev/infiniband; "
                    + nodes
                    + "; ibv_devinfo -d rxe1; ! ibv_devinfo -d rxe0");
    assertThat(seen).containsMatch("hca_id:\\s+rxe1");
    assertThat(seen).doesNotContain("rxe0");
  }
}
