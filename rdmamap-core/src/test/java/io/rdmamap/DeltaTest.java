package io.rdmamap;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.HARDWARE;
import static io.rdmamap.counter.CounterGroup.PORT;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortDelta;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeltaTest {
  private static final String A = Tree.port("a");
  private final Tree tree = new Tree();

  private PortDelta after(String... files) {
    CounterSnapshot before = tree.sample();
    tree.ticker.advance(1, TimeUnit.SECONDS);
    return tree.files(A, files).sample().since(before).requirePort("a", 1);
  }

  @Test
  void ratesAndUtilization() {
    tree.files(
        A, "rate=100 Gb/sec (4X EDR)", "counters/port_rcv_data=0", "counters/port_rcv_packets=10");
    PortDelta delta = after("counters/port_rcv_data=3125000000", "counters/port_rcv_packets=30");
    assertThat(delta.elapsed()).isEqualTo(Duration.ofSeconds(2));
    assertThat(delta.traffic().rxBytes().perSecond()).isEqualTo(OptionalDouble.of(6.25e9));
    assertThat(delta.traffic().rxPackets().perSecond()).isEqualTo(OptionalDouble.of(10));
    assertThat(delta.rxUtilization()).isEqualTo(OptionalDouble.of(0.5));
    assertThat(delta.txUtilization()).isEqualTo(OptionalDouble.empty());
  }

  @ParameterizedTest
  @CsvSource({
    "symbol_error, 5, 5, INCREASE, 0",
    "symbol_error, 5, 4, RESET, ",
    "symbol_error, 65535, 3, RESET, ",
    "symbol_error, 65530, 65535, SATURATED, ",
    "symbol_error, 65535, 65535, SATURATED, ",
    "symbol_error, N/A, 9, UNAVAILABLE, ",
    "symbol_error, 9, junk, UNAVAILABLE, ",
    "port_rcv_data, 4294967000, 5, RESET, ",
    "port_rcv_data, 9223372036854775807, 9223372036854775810, INCREASE, 3"
  })
  void kinds(String name, String before, String now, Change.Kind kind, BigInteger increase) {
    tree.files(A, "counters/" + name + "=" + before);
    Change change = after("counters/" + name + "=" + now).change(PORT, name);
    assertThat(change.kind()).isEqualTo(kind);
    assertThat(change.increase()).isEqualTo(Optional.ofNullable(increase));
    assertThat(change.perSecond().isPresent()).isEqualTo(increase != null);
  }

  @Test
  void wrapOnlyWhereItIsKnownAndPlausible() {
    tree.rdma(tree.pci("pci0000:00/0000:01:00.0", "be2net"), "a")
        .files(A, "counters/port_rcv_data=4294967290", "counters/symbol_error=9");
    Change wrapped = after("counters/port_rcv_data=4").traffic().rxBytes();
    assertThat(wrapped.kind()).isEqualTo(Change.Kind.WRAP);
    assertThat(wrapped.increase()).hasValue(BigInteger.valueOf(40));

    assertThat(after("counters/port_rcv_data=1").traffic().rxBytes().kind())
        .isEqualTo(Change.Kind.RESET);
    tree.files(A, "counters/port_rcv_data=4294967290");
    assertThat(
            after("counters/port_rcv_data=4", "counters/symbol_error=0").traffic().rxBytes().kind())
        .isEqualTo(Change.Kind.RESET);
  }

  @Test
  void gaugesAndSettingsHaveNoRate() {
    tree.files(A, "hw_counters/lifespan=10", "hw_counters/active_qps=1");
    PortDelta delta = after("hw_counters/lifespan=12", "hw_counters/active_qps=9");
    assertThat(delta.change(HARDWARE, "lifespan"))
        .isEqualTo(Change.unknown(Change.Kind.NOT_A_COUNTER));
    assertThat(delta.change(HARDWARE, "active_qps"))
        .isEqualTo(Change.unknown(Change.Kind.NOT_A_COUNTER));
  }

  @Test
  void resetOfOnePartIsNotHiddenByTheOther() {
    tree.files(A, "hw_counters/ip4InOctets=100", "hw_counters/ip6InOctets=0");
    assertThat(
            after("hw_counters/ip4InOctets=0", "hw_counters/ip6InOctets=500")
                .traffic()
                .rxBytes()
                .kind())
        .isEqualTo(Change.Kind.RESET);
  }

  @Test
  void trafficThatMovesToOtherCountersMakesNoSpike() {
    tree.files(A, "counters/port_rcv_data=10", "counters_ext/port_rcv_data_64=N/A");
    assertThat(after("counters_ext/port_rcv_data_64=99999999").traffic().rxBytes().perSecond())
        .isEqualTo(OptionalDouble.empty());
  }

  @Test
  void noTimeGivesNoRateAndSwappedSnapshotsAreRefused() {
    CounterSnapshot first = tree.files(A, "counters/x=1").sample();
    Change change =
        tree.files(A, "counters/x=2")
            .host()
            .counters()
            .since(first)
            .ports()
            .get(0)
            .change(PORT, "x");
    assertThat(change.increase()).hasValue(BigInteger.ONE);
    assertThat(change.perSecond()).isEqualTo(OptionalDouble.empty());
    CounterSnapshot later = tree.sample();
    assertThrows(IllegalArgumentException.class, () -> first.since(later));
  }

  @Test
  void twoCopiesOfAHostAreMatchedByGuid() {
    tree.files(
        "class/infiniband",
        "a/node_guid=0000:0000:0000:0001",
        "a/ports/1/counters/x=10",
        "b/node_guid=0000:0000:0000:0002",
        "b/ports/1/counters/x=9000",
        "c/ports/1/counters/x=1");
    Tree later =
        new Tree()
            .files(
                "class/infiniband",
                "b/node_guid=0000:0000:0000:0001",
                "b/ports/1/counters/x=11",
                "a/node_guid=0000:0000:0000:0002",
                "a/ports/1/counters/x=9002",
                "c/ports/1/counters/x=4");
    assertThat(
            later.sample().since(tree.sample()).ports().stream()
                .map(port -> port.change(PORT, "x").toString()))
        .containsExactly("+2", "+1", "+3")
        .inOrder();
  }
}
