package io.rdmamap.it.netlink;

import static io.rdmamap.it.fuzz.Target.require;
import static io.rdmamap.it.fuzz.Target.requireEqual;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.it.fuzz.Target;
import io.rdmamap.netlink.NetlinkPorts;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * For {@code bin/fuzz}: a recorded conversation with the kernel in which any bytes stand for one
 * datagram, which the first byte chooses.
 */
public final class ReplyTarget implements Target {
  /** What the recording can deliver into the client's first buffer. */
  private static final int LONGEST = 8192;

  private final Recording recording = new Recording("6.12");
  private final RdmaHost host = recording.host();
  private final List<byte[]> recorded;
  private final Resources sound;
  private List<byte[]> delivered;
  private Resources resources;
  private CounterSet counters;

  public ReplyTarget() throws IOException {
    converse(-1, new byte[0]);
    recorded = delivered;
    sound = resources;
  }

  private void converse(int replaced, byte[] replacement) {
    delivered = new ArrayList<>();
    recording.tamper =
        datagram -> {
          byte[] reply = delivered.size() == replaced ? replacement : datagram;
          delivered.add(reply);
          return reply;
        };
    try (RdmaNetlink netlink = RdmaNetlink.open(host)) {
      resources = netlink.resources();
      NetlinkPorts.of(netlink);
      netlink.resourceCounts();
      netlink.namespaceMode();
      counters = netlink.hwCounters(DeviceBuilder.of("rxe0").build(), 1);
    }
  }

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (byte[] datagram : recorded) {
      seeds.add(Bytes.concat(new byte[] {(byte) seeds.size()}, datagram));
    }
    return seeds;
  }

  @Override
  public void check(byte[] input) {
    if (input.length == 0 || input.length > LONGEST) {
      return;
    }
    int replaced = Math.floorMod(input[0], recorded.size());
    byte[] replacement = Arrays.copyOfRange(input, 1, input.length);
    try {
      converse(replaced, replacement);
    } catch (RdmaException e) {
      require(!e.getMessage().endsWith("null"), "a failure names its cause", e);
      return;
    }
    require(!resources.toString().isEmpty(), "it can be shown", replaced);
    require(
        resources.totalsByOwner().problems().size() <= resources.problems().size(),
        "totals add no problem",
        resources);
    if (Arrays.equals(replacement, recorded.get(replaced))) {
      requireEqual(resources, sound, "an undamaged conversation");
    }
    for (QueuePair qp : resources.queuePairs()) {
      require(
          sound.queuePairs().entries().contains(qp)
              || delivered.stream().anyMatch(reply -> holds(reply, qp.number(), 4)),
          "a reply holds the number",
          qp);
    }
    for (Counter counter : counters.counters()) {
      counter
          .reading()
          .value()
          .ifPresent(
              value ->
                  require(
                      Lists.reverse(delivered).stream()
                          .anyMatch(reply -> holds(reply, value.longValue(), 8)),
                      "a reply holds the value",
                      counter));
    }
  }

  private static boolean holds(byte[] reply, long value, int width) {
    byte[] bytes = Recording.littleEndian(new byte[8]).putLong(value).array();
    return Bytes.indexOf(reply, Arrays.copyOf(bytes, width)) >= 0;
  }
}
