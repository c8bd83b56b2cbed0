package io.rdmamap.it.kernel;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.it.kernel.Live.HOST;
import static io.rdmamap.it.kernel.guest.Caller.NOBODY;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;

import io.rdmamap.RdmaHost;
import io.rdmamap.RdmaSettings;
import io.rdmamap.device.PortId;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.health.Severity;
import io.rdmamap.it.kernel.guest.Caller;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.support.cli.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What we warn of really fails, and works once our advice is followed. */
class ReadinessKernelTest {
  private static final HealthPolicy READY = HealthPolicy.ready();

  /** The other rules are left out, since their probes are slow under emulation. */
  private static HealthPolicy only(String rule) {
    HealthPolicy.Builder policy = READY.toBuilder();
    READY.rules().stream()
        .map(HealthRule::name)
        .filter(name -> !name.equals(rule))
        .forEach(policy::remove);
    return policy.build();
  }

  private static List<Finding> faults(RdmaHost host, String rule) {
    return only(rule).examine(host).reasons();
  }

  private static LinkHistory after(LinkHistory history) {
    return history.after(only("link-history").gather(HOST), Instant.now(), Duration.ofHours(1));
  }

  /** Runs the command with which a finding's advice begins. */
  private static void follow(Finding finding) {
    ROOT.sh(finding.advice().orElseThrow().split("[;,] | \\(", 2)[0]);
  }

  @Test
  void mtuIsThatOfVerbs(Guest guest) {
    guest.change("true", "ip link set veth0 mtu 1500");
    for (int mtu : new int[] {1359, 2127, 2128, 4175, 4176, 9000}) {
      ROOT.sh("ip link set veth0 mtu " + mtu);
      int ours = HOST.inventory().port(Live.RXE0).orElseThrow().derivedMtu().orElseThrow();
      assertWithMessage("with a netdev's MTU of %s", mtu)
          .that(ROOT.sh("ibv_devinfo -d rxe0"))
          .containsMatch("active_mtu:\\s+" + ours + " ");
    }
    guest.change("true", "ip link set veth1 mtu 1500");
    follow(getOnlyElement(faults(HOST, "rail-mtu")));
    assertThat(ROOT.sh("ibv_devinfo -d rxe1")).containsMatch("active_mtu:\\s+4096 ");
    assertThat(faults(HOST, "rail-mtu")).isEmpty();
  }

  @Test
  void aBondLosesAMemberAndIsRemembered(Guest guest) {
    guest.netdev("bond7", "type bond mode balance-xor miimon 100");
    for (String member : List.of("m0", "m1")) {
      guest.netdev(member, "type veth peer name far" + member);
      ROOT.sh(
          "ip link set %s down; ip link set %1$s master bond7; ip link set far%1$s up"
              .formatted(member));
    }
    guest.address("bond7", "198.51.100.1/24");
    guest.rxe("rxe7", "bond7");
    await("both members", () -> !ROOT.sh("cat /proc/net/bonding/bond7").contains("Status: down"));
    Live.awaitGid("rxe7", "198.51.100.1");
    assertThat(faults(HOST, "bond-members")).isEmpty();
    LinkHistory before = after(LinkHistory.empty());

    ROOT.sh("ip link set farm1 down");
    await("the loss", () -> ROOT.sh("cat /proc/net/bonding/bond7").contains("Status: down"));
    assertThat(ROOT.sh("ibv_devinfo -d rxe7")).contains("PORT_ACTIVE");
    assertThat(getOnlyElement(faults(HOST, "bond-members")).toString())
        .startsWith("DEGRADED bond-members rxe7/1: the member m1 ");

    ROOT.sh("ip link set farm1 up");
    await("its return", () -> faults(HOST, "bond-members").isEmpty());
    assertThat(after(before).links().stream().map(link -> link.portId() + " " + link.flaps()))
        .containsExactly("rxe0/1 0", "rxe1/1 0", "rxe7/1 1");
  }

  @Test
  void lockedMemory(Guest guest) {
    Job job = new Job(guest, ROOT.through("prlimit", "--memlock=65536").unprivileged());
    Finding finding = getOnlyElement(faults(job.host(), "locked-memory"));
    assertThat(finding.severity()).isEqualTo(Severity.FAILED);
    assertThat(job.pingpong()).contains("Couldn't register MR");
    follow(finding);
    assertThat(faults(job.host(), "locked-memory")).isEmpty();
    assertThat(job.pingpong()).contains("2 iters in");
  }

  @Test
  void aCapabilityLiftsTheLimitOutsideAUserNamespaceOnly(Guest guest) {
    Caller limited = ROOT.through("prlimit", "--memlock=65536");
    Job root = new Job(guest, limited);
    assertThat(faults(root.host(), "locked-memory")).isEmpty();
    assertThat(root.pingpong()).contains("2 iters in");

    Job contained = new Job(guest, limited.through("unshare", "-Ur"));
    assertThat(faults(contained.host(), "locked-memory")).hasSize(1);
    assertThat(contained.pingpong()).contains("Couldn't register MR");
  }

  @Test
  void cgroup(Guest guest) {
    guest.change(
        "mount -t cgroup2 none /sys/fs/cgroup; cd /sys/fs/cgroup; mkdir -p slurm/job;"
            + " echo +rdma > cgroup.subtree_control",
        "cd /sys/fs/cgroup; rmdir slurm/job slurm; cd /; umount /sys/fs/cgroup");
    Job job = new Job(guest, NOBODY);
    ROOT.sh("echo " + job.pid + " > /sys/fs/cgroup/slurm/job/cgroup.procs");
    for (String limit : List.of("hca_handle=0", "hca_object=3")) {
      ROOT.sh("echo 'rxe1 " + limit + "' > /sys/fs/cgroup/slurm/rdma.max");
      Finding finding = getOnlyElement(faults(job.host(), "rdma-cgroup"));
      assertThat(job.pingpong()).contains("Couldn't");
      follow(finding);
      assertThat(faults(job.host(), "rdma-cgroup")).isEmpty();
      assertThat(job.pingpong()).contains("2 iters in");
    }
  }

  @Test
  void railsInOneSubnet(Guest guest) {
    guest.change(
        "true", "cd /proc/sys/net/ipv4/conf/all; echo 0 > arp_ignore; echo 0 > arp_announce");
    Finding finding = getOnlyElement(faults(HOST, "rail-arp"));
    assertThat(finding.message()).startsWith("veth0, veth1 share 192.0.2.0/24");
    follow(finding);
    assertThat(only("rail-arp").examine(HOST).findings()).isEmpty();
  }

  @Test
  void aRootWithoutNodesFails(Guest guest) {
    Caller bare =
        ROOT.through(
            "unshare", "-m", "sh", "-c", "mount -t tmpfs none /dev/infiniband; exec \"$@\"", "sh");
    Job job = new Job(guest, bare);
    assertThat(faults(job.host(), "port-usable").stream().map(f -> f.portId().orElseThrow()))
        .containsExactly(Live.RXE0, new PortId("rxe1", 1));
    assertThat(job.pingpong()).doesNotContain("iters in");
  }

  @Test
  void settingsAreReadWithoutAProblemAndSurviveACapture(Guest guest) {
    HostSettings settings = RdmaSettings.read(HOST);
    assertThat(settings.problems()).isEmpty();
    assertThat(settings.virtualMachine()).hasValue(true);
    assertThat(settings.netdev("veth0").orElseThrow().carrierChanges())
        .hasValue(Long.parseLong(ROOT.sh("cat /sys/class/net/veth0/carrier_changes").strip()));
    guest.change("true", "rm -f /tmp/host.capture");
    Outcome.ofRdmamap("capture", "--no-mask", "/tmp/host.capture").text();
    assertThat(Outcome.ofRdmamap("settings", "--json", "--root=/tmp/host.capture").json())
        .isEqualTo(Outcome.ofRdmamap("settings", "--json").json());
  }

  /** A waiting shell that runs a verbs client when told to, under whatever limits it has then. */
  private static final class Job {
    private final Guest guest;
    private final long pid;
    private final String files;

    Job(Guest guest, Caller caller) {
      this.guest = guest;
      this.files =
          ROOT.sh("d=$(mktemp -d); chmod 777 $d; mkfifo -m 666 $d/go $d/out; echo $d").strip();
      String client =
          "ibv_rc_pingpong -d rxe1 -g " + gid("rxe1", "192.0.2.2") + " -s 262144 -n 2 127.0.0.1";
      this.pid =
          guest
              .start(
                  caller,
                  "sh",
                  "-c",
                  "cd "
                      + files
                      + "; : > started; while read x < go; do "
                      + client
                      + " > out 2>&1; done")
              .pid();
      await("the job", () -> ROOT.sh("ls " + files).contains("started"));
    }

    RdmaHost host() {
      return RdmaHost.ofProcess(pid);
    }

    String pingpong() {
      Process server =
          guest.start(
              ROOT,
              "ibv_rc_pingpong",
              "-d",
              "rxe0",
              "-g",
              gid("rxe0", "192.0.2.1"),
              "-s",
              "262144",
              "-n",
              "2");
      await("the server to listen", () -> ROOT.sh("ss -ltn").contains(":18515"));
      String output = ROOT.sh("cd " + files + "; echo > go; cat out");
      Caller.stop(server);
      return output;
    }

    private static String gid(String device, String address) {
      return Integer.toString(Live.gidOf(HOST, device, address).orElseThrow().index());
    }
  }
}
