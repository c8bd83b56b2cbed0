package io.rdmamap.testkit.internal.sysfs;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.testkit.internal.fs.Node;
import java.math.BigDecimal;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a bad cable does to a port's files. */
public final class Wear {
  /** How long a cable has been bad when it is first seen. */
  public static final long SECONDS_SO_FAR = 100;

  private static final Pattern RATE = Pattern.compile("([0-9.]+) Gb/sec \\((\\d+)X ?(\\w*)\\)");

  /** Only InfiniBand counts these; on Ethernet the files stay at zero. */
  private static final ImmutableMap<String, Long> DAMAGED =
      ImmutableMap.of("counters/symbol_error", 15L, "counters/port_rcv_errors", 2L);

  /** Each driver's count of the packets that were lost on the way. */
  private static final ImmutableMap<String, Long> LOST =
      ImmutableMap.<String, Long>builder()
          .put("hw_counters/packet_seq_err", 250L)
          .put("hw_counters/sq_num_oos", 250L)
          .put("hw_counters/rcvd_seq_err", 250L)
          .put("hw_counters/seq_err_naks_rcvd", 250L)
          .put("hw_counters/req_rx_pkt_seq_err", 250L)
          .put("hw_counters/requester_oos_nak", 250L)
          .put("hw_counters/rx_drops", 250L)
          .put("hw_counters/tcpRetransSegs", 250L)
          .build();

  /** A link's new rate as sysfs spells it, and what share of the old one that is. */
  public record Slower(String rate, double share) {}

  private Wear() {}

  /** Retrains a link on one lane or, if it has only one, at the oldest speed. */
  public static Slower slower(String rate) {
    Matcher parts = RATE.matcher(rate);
    checkArgument(parts.matches(), "the port has no rate to lower: \"%s\"", rate);
    double gigabits = Double.parseDouble(parts.group(1));
    int lanes = Integer.parseInt(parts.group(2));
    // Linux shows nothing below 2.5 Gb/s, so that last step is the simulator's own.
    double lower = lanes > 1 ? gigabits / lanes : gigabits > 2.5 ? 2.5 : 1;
    String number = BigDecimal.valueOf(lower).stripTrailingZeros().toPlainString();
    String speed = lanes > 1 && !parts.group(3).isEmpty() ? parts.group(3) : "SDR";
    return new Slower(number + " Gb/sec (1X " + speed + ")", lower / gigabits);
  }

  /** The counters of this port that a worn cable raises, each with its rise in a second. */
  public static Map<String, Long> errorsPerSecond(Node port) {
    ImmutableMap.Builder<String, Long> all = ImmutableMap.<String, Long>builder().putAll(LOST);
    if (port.text("link_layer").equals("InfiniBand")) {
      all.putAll(DAMAGED);
    }
    return Maps.filterKeys(all.build(), file -> port.text(file).matches("\\d+"));
  }
}
