package io.rdmamap.internal.health;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.text.Gigabits;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** How findings spell quantities. */
public final class Words {
  public static final String NEEDS_INTERVAL = "needs two samples, an interval apart";
  public static final String UNREAD_ADVICE =
      "check again, and if this stays, look for driver errors in the kernel log";
  private static final int MOST_NAMED = 8;

  private Words() {}

  public static String noCounterOn(List<PortId> ports) {
    return "no counter for it on " + some(ports);
  }

  public static String some(Collection<?> items) {
    return some(items, ", ");
  }

  public static String some(Collection<?> items, String separator) {
    return some(items, separator, MOST_NAMED);
  }

  public static String some(Collection<?> items, String separator, int most) {
    int more = items.size() - most;
    return Joiner.on(separator).join(Iterables.limit(items, most))
        + (more > 0 ? " and " + more + " more" : "");
  }

  /** Advice gets pasted into a root shell, and a name can hold nearly anything. */
  public static String shell(String word) {
    return word.matches("[\\w./:@][\\w./:@-]*") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /** Returns a port's netdev, for a command. */
  public static String netdev(RdmaPort port) {
    return port.netdevs().isEmpty() ? "NETDEV" : shell(port.netdevs().get(0));
  }

  /** Returns a device's PCI address, for a command. */
  public static String address(RdmaDevice device) {
    return device.pciAddress().map(Object::toString).orElse("ADDRESS");
  }

  /** The connection manager's four folders all use the same file names. */
  public static String counter(CounterInfo info) {
    return info.group().isConnectionManager() ? info.toString() : info.name();
  }

  public static String rate(long bitsPerSecond) {
    return Gigabits.format(bitsPerSecond);
  }

  public static String time(Duration time) {
    long seconds = time.toSeconds();
    if (seconds > 0 && time.toMillisPart() == 0 && seconds % 60 == 0) {
      return seconds % 3600 == 0 ? seconds / 3600 + " h" : seconds / 60 + " min";
    }
    BigDecimal exact = BigDecimal.valueOf(time.toMillis(), 3);
    BigDecimal shown = seconds == 0 ? exact : exact.setScale(1, RoundingMode.HALF_UP);
    return shown.stripTrailingZeros().toPlainString() + " s";
  }

  public static String state(RdmaPort port) {
    return port.state() + " (" + port.physicalState() + ")";
  }

  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
