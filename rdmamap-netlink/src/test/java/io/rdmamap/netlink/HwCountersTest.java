package io.rdmamap.netlink;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.netlink.Wire.attribute;
import static io.rdmamap.netlink.Wire.done;
import static io.rdmamap.netlink.Wire.error;
import static io.rdmamap.netlink.Wire.reply;
import static io.rdmamap.netlink.Wire.string;
import static io.rdmamap.netlink.Wire.u64;

import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Guid;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.netlink.internal.nldev.Nldev;
import org.junit.jupiter.api.Test;

class HwCountersTest {
  private final ScriptedKernel kernel = new ScriptedKernel();
  private final RdmaNetlink netlink = RdmaNetlink.open(kernel.host());

  private void counters(int index, String name, long value) {
    byte[] counter =
        attribute(
            Nldev.HW_COUNTER | 0x8000,
            string(Nldev.HW_COUNTER_NAME, "sent_pkts"),
            attribute(0),
            u64(Nldev.HW_COUNTER_VALUE, value));
    kernel.on(
        Nldev.STAT_GET,
        index,
        reply(
            Nldev.STAT_GET,
            string(Nldev.DEV_NAME, name),
            attribute(Nldev.HW_COUNTERS | 0x8000, counter)));
  }

  private CounterSet read(String name, long guid) {
    return netlink.hwCounters(DeviceBuilder.of(name).nodeGuid(new Guid(guid)).build(), 1);
  }

  @Test
  void aRepeatedReadIsOneMessage() {
    counters(0, "a0", -1);
    read("a0", 100);
    assertThat(getOnlyElement(read("a0", 100).counters()).toString())
        .startsWith("sent_pkts=18446744073709551615");
    assertThat(kernel.commands).containsExactly(Nldev.GET, Nldev.STAT_GET, Nldev.STAT_GET);
  }

  @Test
  void aRepluggedOrRenamedDeviceIsFoundAgain() {
    counters(0, "a0", 1);
    read("a0", 100);

    kernel.on(Nldev.STAT_GET, 0, error(-22));
    kernel.on(Nldev.GET, -1, ScriptedKernel.device(7, "a0", 100), done(0));
    counters(7, "a0", 2);
    assertThat(read("a0", 100).reading("sent_pkts").longValueExact()).isEqualTo(2);

    kernel.on(
        Nldev.GET,
        -1,
        ScriptedKernel.device(7, "b", 100),
        ScriptedKernel.device(8, "a0", 100),
        done(0));
    counters(7, "b", 2);
    counters(8, "a0", 3);
    assertThat(read("a0", 100).reading("sent_pkts").longValueExact()).isEqualTo(3);
  }

  @Test
  void failuresAreReasonsAndNeverZero() {
    counters(0, "a0", 1);
    assertThat(read("a0", 555).reading("sent_pkts").toString()).contains("node GUID");
    assertThat(read("a1", 101).reading("sent_pkts").reason()).hasValue(Reading.Reason.NOT_EXPOSED);
    kernel.on(Nldev.STAT_GET, 1, error(-90));
    Reading tooMany = read("a1", 101).reading("sent_pkts");
    assertThat(tooMany.reason()).hasValue(Reading.Reason.READ_FAILED);
    assertThat(tooMany.toString()).contains("EMSGSIZE");
  }
}
