package io.rdmamap.support;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.PortId;

/** Compares a replayed capture with its original. */
public final class Replays {
  private Replays() {}

  /** Asks both hosts every question that files can answer. */
  public static void assertSameAnswers(RdmaHost replayed, RdmaHost original) {
    assertThat(replayed.inventory()).isEqualTo(original.inventory());
    assertThat(replayed.gpus()).isEqualTo(original.gpus());
    CounterSnapshot actual = replayed.counters();
    CounterSnapshot expected = original.counters();
    assertThat(actual.ports()).isEqualTo(expected.ports());
    assertThat(actual.problems()).isEqualTo(expected.problems());
    for (var device : expected.devices()) {
      assertThat(actual.device(device.name()).orElseThrow().hwCounters())
          .isEqualTo(device.hwCounters());
    }
    for (PortId port : original.portIds()) {
      assertThat(replayed.partitionTable(port)).isEqualTo(original.partitionTable(port));
      assertThat(replayed.physicalNetdevsOf(port)).isEqualTo(original.physicalNetdevsOf(port));
      for (String netdev : original.netdevsOf(port)) {
        assertThat(replayed.netdev(netdev)).isEqualTo(original.netdev(netdev));
        assertThat(replayed.portsOf(netdev)).isEqualTo(original.portsOf(netdev));
      }
    }
  }
}
