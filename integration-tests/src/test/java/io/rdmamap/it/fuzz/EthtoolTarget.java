package io.rdmamap.it.fuzz;

import static io.rdmamap.it.fuzz.Target.require;
import static io.rdmamap.it.fuzz.Target.requireEqual;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.Lane;
import io.rdmamap.ethtool.Lanes;
import io.rdmamap.ethtool.Statistic;
import io.rdmamap.ethtool.Statistics;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Set;

/** Any bytes as saved {@code ethtool -S} output. */
final class EthtoolTarget implements Target {
  private static final Statistic LAST = new Statistic("tx_prio7_bytes", -2);

  @Override
  public List<byte[]> seeds() {
    String clean =
        """
        NIC statistics:
             rx_prio3_bytes: 42
             tx_prio3_pause: 18446744073709551615
             rx_pause_ctrl_phy: 1
             rx_prio3_pause_duration: 9
        """;
    return List.of(
        clean.getBytes(UTF_8),
        ("\ufeff" + clean).getBytes(UTF_16LE),
        "     0: rcv_pkts: 1\n     [0]: rx_bytes_pri0: 2\n     rx_bytes_pri1: 2\n".getBytes(UTF_8),
        String.join(
                "\r\n",
                "$ ethtool -S eth0",
                "n1:     rx_prio0_packets: 5 # why",
                "> 12:\033[01;31mrx_prio1_bytes\033[m: x")
            .getBytes(UTF_8));
  }

  @Override
  public void check(byte[] input) {
    try {
      Statistics followed = Statistics.parse(new String(input, UTF_8) + "\n     " + LAST + "\n");
      requireEqual(Iterables.getLast(followed.entries()), LAST, "a clean line after any text");
    } catch (RdmaException e) {
      requireEqual(e.kind(), Problem.Kind.FAILED, "the only refusal");
    }

    Statistics statistics;
    try {
      statistics = Statistics.read(new ByteArrayInputStream(input), "the input");
    } catch (RdmaException e) {
      require(e.getMessage().length() < 1000, "a refusal is short", e.getMessage());
      return;
    }
    String bytes = new String(input, ISO_8859_1);
    int at = 0;
    for (Statistic entry : statistics.entries()) {
      // In any encoding, the digits of the values stand in the input in this order.
      for (char digit : Long.toUnsignedString(entry.unsignedValue()).toCharArray()) {
        at = bytes.indexOf(digit, at) + 1;
        require(at > 0, "the value is in the input", entry);
      }
    }
    Lanes lanes = Lanes.of(statistics);
    Set<Reading> values =
        statistics.entries().stream()
            .map(entry -> Reading.of(entry.unsignedValue()))
            .collect(toSet());
    for (Lane lane : lanes.lanes()) {
      for (Reading reading :
          Iterables.concat(lane.rx().readings().values(), lane.tx().readings().values())) {
        require(
            reading.isAvailable() ? values.contains(reading) : !lanes.problems().isEmpty(),
            "a lane holds a statistic's value or has a problem",
            lane);
      }
    }
    // Longer names, and escapes that only appear once others are removed, are not a driver's.
    if (statistics.entries().stream().allMatch(entry -> entry.name().matches("[ -~]{0,32}"))) {
      requireEqual(
          Statistics.parse(statistics.toText()).entries(), statistics.entries(), "a round trip");
    }
  }
}
