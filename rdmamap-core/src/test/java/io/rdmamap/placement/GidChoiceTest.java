package io.rdmamap.placement;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import io.rdmamap.device.Gid;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.GidType;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.value.PortBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GidChoiceTest {
  /** Slots are written as "index version address". */
  private static RdmaPort roce(String device, String... slots) {
    List<GidEntry> gids = new ArrayList<>();
    for (String slot : slots) {
      List<String> parts = Splitter.on(' ').splitToList(slot);
      GidType type =
          parts.get(1).equals("?") ? GidType.UNKNOWN : GidType.of("RoCE " + parts.get(1));
      gids.add(
          new GidEntry(
              Integer.parseInt(parts.get(0)), Gid.parse(parts.get(2)), type, Optional.of("eth0")));
    }
    return PortBuilder.of(new PortId(device, 1))
        .state(PortState.ACTIVE)
        .linkLayer(LinkLayer.ETHERNET)
        .gids(gids)
        .build();
  }

  private static Endpoints search(RdmaPort... ports) {
    return Endpoints.of(List.of(ports), netdev -> List.of());
  }

  private static Optional<Integer> index(Endpoints search) {
    return search.first().map(Endpoint::gidIndex);
  }

  private static Endpoints owning(String address, RdmaPort... ports) {
    return search(ports).withAddress(InetAddresses.forString(address));
  }

  @Test
  void selfAssignedAddressComesAfterRoutableOnes() {
    assertThat(index(search(roce("a", "3 v2 169.254.7.7", "5 v2 192.0.2.1")))).hasValue(5);
    assertThat(index(search(roce("a", "3 v2 169.254.7.7", "5 v2 2001:db8::1")))).hasValue(5);
    assertThat(index(search(roce("a", "1 v2 fe80::1", "3 v2 169.254.7.7")))).hasValue(3);
    assertThat(index(search(roce("a", "3 v2 169.254.7.7"), roce("b", "5 v2 192.0.2.1"))))
        .hasValue(5);
    Endpoints nccl =
        search(roce("a", "3 v2 169.254.7.7", "5 v2 192.0.2.1")).using(GidPolicy.nccl(Map.of()));
    assertThat(index(nccl)).hasValue(3);
  }

  private static RdmaPort withoutNetdevs(RdmaPort port, Integer... slots) {
    List<GidEntry> gids = new ArrayList<>(port.gids());
    gids.replaceAll(
        entry ->
            List.of(slots).contains(entry.index())
                ? new GidEntry(entry.index(), entry.gid(), entry.type(), Optional.empty())
                : entry);
    return PortBuilder.from(port).gids(gids).netdevs(List.of("eth0")).build();
  }

  @Test
  void gidOfAnUnreadableNetdevComesAfterAPodsOwn() {
    RdmaPort port = roce("a", "1 v2 fe80::1", "3 v2 192.0.2.1", "7 v2 2001:db8::1");
    assertThat(index(search(withoutNetdevs(port, 1, 3)))).hasValue(7);
    assertThat(index(search(withoutNetdevs(port, 1, 3, 7), roce("b", "9 v2 192.0.2.9"))))
        .hasValue(9);
    // On a host, where the first slot reads, one failed file costs no address.
    assertThat(index(search(withoutNetdevs(port, 3)))).hasValue(3);
    assertThat(index(search(withoutNetdevs(port, 1, 3, 7)))).hasValue(3);
  }

  @Test
  void ucxOrder() {
    List<String> slots =
        Lists.newArrayList(
            "0 v1 fe80::1",
            "1 v1 2001:db8::1",
            "2 v1 192.0.2.1",
            "3 v2 fe80::1",
            "4 v2 2001:db8::1",
            "5 v2 192.0.2.1");
    for (int best = 5; best >= 0; best--) {
      assertThat(index(search(roce("a", slots.toArray(String[]::new))))).hasValue(best);
      slots.remove(best);
    }
    assertThat(search(roce("a")).list()).isEmpty();
    assertThat(index(search(roce("a", "3 v2 192.0.2.9", "5 v2 192.0.2.1")))).hasValue(3);
  }

  @Test
  void macvlanPodWithHoles() {
    RdmaPort port = roce("a", "4 v1 fe80::3", "5 v2 fe80::3", "6 v1 192.0.2.12", "7 v2 192.0.2.12");
    assertThat(index(search(port))).hasValue(7);
    assertThat(index(search(port).using(GidPolicy.nccl(Map.of())))).hasValue(7);
  }

  @Test
  void twoPodsHaveTwoIndexes() {
    assertThat(index(owning("192.0.2.11", roce("a", "4 v1 192.0.2.11", "5 v2 192.0.2.11"))))
        .hasValue(5);
    assertThat(index(owning("192.0.2.12", roce("a", "6 v1 192.0.2.12", "7 v2 192.0.2.12"))))
        .hasValue(7);
  }

  @Test
  void privateRangeIsNoOverlay() {
    assertThat(index(search(roce("a", "0 v2 fe80::1", "1 v2 10.0.9.1")))).hasValue(1);
  }

  @Test
  void portThatOwnsTheAddress() {
    RdmaPort[] ports = {
      roce("a", "1 v2 10.0.0.2"), roce("b", "1 v2 169.254.0.7"), roce("c", "1 v2 10.1.0.3")
    };
    assertThat(getOnlyElement(owning("10.1.0.3", ports).list()).portId().device()).isEqualTo("c");
    assertThat(owning("10.1.0.4", ports).first()).isEmpty();
    assertThat(
            search(ports)
                .outsideSubnet(Subnet.parse("10.0.0.0/8"))
                .first()
                .orElseThrow()
                .portId()
                .device())
        .isEqualTo("b");
  }

  @Test
  void activePortComesFirst() {
    RdmaPort down = PortBuilder.from(roce("a", "1 v2 10.0.0.2")).state(PortState.DOWN).build();
    Endpoints search = search(down, roce("b", "2 v1 10.0.0.2"));
    assertThat(search.list().stream().map(Endpoint::gidIndex)).containsExactly(2, 1).inOrder();
    assertThat(index(search)).hasValue(2);
  }

  @Test
  void oldKernelWithNoTypes() {
    RdmaPort port = roce("a", "0 ? fe80::1", "1 ? 2001:db8::1", "2 ? 192.0.2.1");
    assertThat(index(search(port))).hasValue(2);
    assertThat(index(owning("2001:db8::1", port))).hasValue(1);
  }

  @Test
  void explainsEveryGid() {
    assertThat(
            search(roce("a", "0 v2 fe80::1", "2 v1 10.0.0.1", "3 v2 10.0.0.1"), roce("b"))
                .inSubnet(Subnet.parse("10.0.0.0/8"))
                .explain())
        .containsExactly(
            "a/1 index 0 fe80::1 on eth0: ruled out: outside 10.0.0.0/8",
            "a/1 index 2 10.0.0.1 on eth0: passed over: RoCE v1 with an IPv4 address",
            "a/1 index 3 10.0.0.1 on eth0: chosen by UCX's order: RoCE v2 with an IPv4 address",
            "b/1: no GID is in use");
  }

  private static GidPolicy nccl(String variables) {
    return GidPolicy.nccl(
        Splitter.on(' ')
            .omitEmptyStrings()
            .withKeyValueSeparator('=')
            .split(variables.replace("$", "NCCL_IB_")));
  }

  @ParameterizedTest
  @CsvSource({
    "'', 3",
    "$GID_INDEX=1, 1",
    "$GID_INDEX=-1, 3",
    "$GID_INDEX=, 3",
    "$GID_INDEX=0x2, 2",
    "$GID_INDEX=40,",
    "$ROCE_VERSION_NUM=1, 2",
    "$ADDR_FAMILY=AF_INET6, 5",
    "$ADDR_RANGE=10.0.0.0/8, 6",
    "$ADDR_RANGE=172.16.0.0/12,",
    "$ADDR_FAMILY=AF_INET6 $ADDR_RANGE=fe80::/64,",
  })
  void ncclVariables(String variables, Integer expected) {
    RdmaPort port =
        roce(
            "a",
            "0 v1 fe80::1",
            "1 v2 fe80::1",
            "2 v1 192.0.2.1",
            "3 v2 192.0.2.1",
            "4 v1 2001:db8::1",
            "5 v2 2001:db8::1",
            "6 v1 10.0.0.1");
    assertThat(index(search(port).using(nccl(variables)))).isEqualTo(Optional.ofNullable(expected));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$GID_INDEX=three",
        "$ADDR_FAMILY=ipv6",
        "$ROCE_VERSION_NUM=3",
        "$ADDR_RANGE=10.0.0.1",
        "$ADDR_RANGE=::/0",
        "$ADDR_RANGE=x/8"
      })
  void malformedVariableIsNamed(String variable) {
    assertThat(assertThrows(IllegalArgumentException.class, () -> nccl(variable)))
        .hasMessageThat()
        .startsWith("NCCL_IB_" + variable.substring(1, variable.indexOf('=')));
  }

  @ParameterizedTest
  @CsvSource({"fec0:0:12:1::9, 1", "fec0:0:0:1::9, 0"})
  void ncclOnInfiniBandTakesARoutableFlid(String second, int expected) {
    RdmaPort port =
        PortBuilder.of(new PortId("a", 1))
            .linkLayer(LinkLayer.INFINIBAND)
            .gids(
                List.of(
                    new GidEntry(0, Gid.parse("fe80::9"), GidType.INFINIBAND, Optional.empty()),
                    new GidEntry(1, Gid.parse(second), GidType.INFINIBAND, Optional.empty())))
            .build();
    assertThat(index(search(port).using(nccl("$GID_INDEX=3")))).hasValue(expected);
    assertThat(index(search(port))).hasValue(0);
  }
}
