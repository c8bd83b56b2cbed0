package io.rdmamap;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.PORT;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Iterables;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Scope;
import io.rdmamap.counter.Total;
import io.rdmamap.counter.Totals;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import java.math.BigInteger;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TotalsTest {
  private final Tree tree = new Tree();

  private void port(String device, int number, String guid, String... counters) {
    tree.files(Tree.device(device), "sys_image_guid=0000:0000:0000:000" + guid);
    tree.files(Tree.device(device) + "/ports/" + number + "/counters", counters);
  }

  private Map<String, String> rxBytes(Scope scope) {
    return tree.sample().totals(scope).stream()
        .collect(
            Collectors.toMap(
                Totals::name, totals -> totals.traffic().rxBytes().value().toString()));
  }

  @Test
  void eachScope() {
    port("a", 1, "1", "port_rcv_data=1");
    port("a", 2, "1", "port_rcv_data=10");
    port("b", 1, "1", "port_rcv_data=100");
    port("c", 1, "0", "port_rcv_data=1000");
    port("d", 1, "0", "port_rcv_data=10000");
    assertThat(rxBytes(Scope.PORT))
        .containsExactly("a/1", "4", "a/2", "40", "b/1", "400", "c/1", "4000", "d/1", "40000");
    assertThat(rxBytes(Scope.DEVICE))
        .containsExactly("a", "44", "b", "400", "c", "4000", "d", "40000");
    assertThat(rxBytes(Scope.ADAPTER)).containsExactly("a", "444", "c", "4000", "d", "40000");
    assertThat(rxBytes(Scope.HOST)).containsExactly("host", "44444");
  }

  @Test
  void sharedLinkCountsOnceAndTrafficForEachFunction() {
    String pf = tree.pci("pci0000:00/0000:03:00.0", "mlx5_core");
    String vf = tree.pci("pci0000:00/0000:03:00.2", "mlx5_core");
    String otherPf = tree.pci("pci0000:00/0000:03:00.1", "mlx5_core");
    tree.link(vf + "/physfn", "../0000:03:00.0")
        .rdma(pf, "pf")
        .rdma(vf, "a_vf")
        .rdma(otherPf, "pf1");
    port("pf", 1, "1", "port_rcv_data=1", "symbol_error=7");
    port("a_vf", 1, "0", "port_rcv_data=10", "symbol_error=7");
    port("pf1", 1, "1", "port_rcv_data=100", "symbol_error=2");
    CounterSnapshot before = tree.sample();
    Totals<Reading> adapter = Iterables.getOnlyElement(before.totals(Scope.ADAPTER));
    assertThat(adapter.traffic().rxBytes().value()).isEqualTo(Reading.of(444));
    assertThat(adapter.counter(PORT, "symbol_error").orElseThrow().value())
        .isEqualTo(Reading.of(9));

    port("pf", 1, "1", "port_rcv_data=2", "symbol_error=10");
    port("a_vf", 1, "0", "port_rcv_data=11", "symbol_error=10");
    Totals<Change> moved = tree.sample().since(before).totals(Scope.HOST).get(0);
    assertThat(moved.traffic().rxBytes().value().perSecond()).isEqualTo(OptionalDouble.of(8));
    assertThat(moved.counter(PORT, "symbol_error").orElseThrow().value().toString())
        .isEqualTo("+3");
  }

  @ParameterizedTest
  @CsvSource({"InfiniBand, 400", "Ethernet, 520"})
  void mlx4CountsItsVfsOnThePfOnlyOnInfiniBand(String layer, String bytes) {
    String pf = tree.pci("pci0000:00/0000:03:00.0", "mlx4_core");
    String vf = tree.pci("pci0000:00/0000:03:00.1", "mlx4_core");
    tree.link(vf + "/physfn", "../0000:03:00.0").rdma(pf, "pf").rdma(vf, "vf");
    port("pf", 1, "1", "port_rcv_data=100");
    port("vf", 1, "1", "port_rcv_data=30");
    tree.files(Tree.port("vf"), "link_layer=" + layer);
    assertThat(rxBytes(Scope.HOST)).containsExactly("host", bytes);
    assertThat(rxBytes(Scope.ADAPTER)).containsExactly("pf", bytes);
    assertThat(rxBytes(Scope.DEVICE)).containsEntry("vf", "120");
    CounterSnapshot alone = tree.host().narrow(DeviceFilter.only("vf")).counters();
    assertThat(alone.totals(Scope.HOST).get(0).traffic().rxBytes().value())
        .isEqualTo(Reading.of(120));
  }

  @ParameterizedTest
  @CsvSource({
    "mlx5_core, 0000:83:00.0, 1, 1",
    "hfi1, 0000:83:00.0, 1, 2",
    "bnxt_en, 0000:03:00.1, 2, 1",
    "bnxt_en, 0001:03:00.1, 2, 2"
  })
  void adaptersGoBySlotAndOnMlx5ByGuid(String driver, String second, String guid, int adapters) {
    tree.rdma(tree.pci("pci0000:00/0000:03:00.0", driver), "a")
        .rdma(tree.pci("pci0000:00/" + second, driver), "b");
    port("a", 1, "1", "port_rcv_data=1");
    port("b", 1, guid, "port_rcv_data=1");
    assertThat(rxBytes(Scope.ADAPTER)).hasSize(adapters);
  }

  @Test
  void saysWhatIsMissingOrSaturated() {
    port("a", 1, "1", "link_downed=255", "port_rcv_data=18446744073709551614");
    port("b", 1, "2", "link_downed=N/A", "port_rcv_data=18446744073709551614");
    port("c", 1, "3", "link_downed=1");
    Totals<Reading> host = tree.sample().totals(Scope.HOST).get(0);
    Total<Reading> flaps = host.counter(PORT, "link_downed").orElseThrow();
    assertThat(flaps.value().toString()).isEqualTo("256 (saturated)");
    assertThat(flaps.missing()).containsExactly(new PortId("b", 1));
    assertThat(flaps.saturated()).containsExactly(new PortId("a", 1));
    assertThat(host.traffic().rxBytes().value().value())
        .hasValue(new BigInteger("147573952589676412912"));
    assertThat(host.traffic().rxBytes().isComplete()).isFalse();
    assertThat(host.traffic().txBytes().value().isAvailable()).isFalse();
  }

  @Test
  void missingPortNamesTheOthers() {
    port("a", 1, "1", "x=1");
    port("b", 1, "1", "x=1");
    assertThat(
            assertThrows(IllegalArgumentException.class, () -> tree.sample().requirePort("a", 2)))
        .hasMessageThat()
        .isEqualTo("no port a/2: the ports are a/1, b/1");
  }
}
