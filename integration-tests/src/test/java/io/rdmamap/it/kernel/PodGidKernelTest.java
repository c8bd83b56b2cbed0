package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.it.kernel.Live.HOST;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;

import com.google.common.net.InetAddresses;
import io.rdmamap.device.PortId;
import io.rdmamap.it.kernel.guest.Caller;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.placement.Endpoint;
import io.rdmamap.placement.Endpoints;
import io.rdmamap.placement.GidPolicy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A macvlan pod's address is in the same GID table as its host's. */
class PodGidKernelTest {
  private static final String POD = "198.51.100.10";
  private static final String IPV4 = "198.51.100.1";
  private static final String IPV6 = "2001:db8:7::1";

  /** Prints what each policy chooses. */
  static final class Probe {
    public static void main(String[] args) {
      System.out.println(choices());
    }
  }

  private static List<String> choices() {
    Endpoints search = HOST.endpoints().onPort(new PortId("shared", 1));
    return List.of(search, search.using(GidPolicy.nccl(Map.of()))).stream()
        .map(each -> each.first().flatMap(Endpoint::address).map(InetAddresses::toAddrString))
        .map(address -> address.orElse("none"))
        .toList();
  }

  @Test
  void podsNetdevHasANameOfItsOwn(Guest guest) {
    check(guest, "net1");
  }

  @Test
  void podsNetdevHasTheNameOfTheHosts(Guest guest) {
    check(guest, "spare0");
  }

  private static void check(Guest guest, String podsNetdev) {
    guest.netdev("spare0", "type dummy");
    guest.rxe("shared", "spare0");
    ROOT.sh("ip addr add " + IPV6 + "/64 dev spare0 nodad");
    Live.awaitGid("shared", IPV6);
    Caller pod = guest.namespace("pod");
    ROOT.sh("ip link add link spare0 name moving netns pod type macvlan");
    pod.sh(
        "ip link set moving name %1$s up; ip addr add %2$s/24 dev %1$s".formatted(podsNetdev, POD));
    Live.awaitGid("shared", POD);
    List<String> withIpv6Only = choices();

    ROOT.sh("ip addr add " + IPV4 + "/24 dev spare0");
    Live.awaitGid("shared", IPV4);
    assertThat(Live.gidOf(HOST, "shared", IPV4).orElseThrow().index())
        .isGreaterThan(Live.gidOf(HOST, "shared", POD).orElseThrow().index());
    assertThat(List.of(withIpv6Only, choices()))
        .isEqualTo(List.of(List.of(IPV6, "none"), List.of(IPV4, IPV4)));
    assertThat(pod.java(Probe.class).text().strip()).isEqualTo(List.of(POD, POD).toString());
  }
}
