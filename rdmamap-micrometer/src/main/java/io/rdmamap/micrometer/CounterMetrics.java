package io.rdmamap.micrometer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.internal.text.Printable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives each counter file its metric. The name, type, unit and description follow from the folder
 * and the file's name alone, never from the driver, so they hold for any mix of devices.
 * Thread-safe.
 */
final class CounterMetrics {
  private static final ImmutableMap<CounterGroup, Metric> CONNECTION_MANAGER =
      ImmutableMap.of(
          CounterGroup.CM_TX_MESSAGES, cm("tx.messages", "sent, retries included"),
          CounterGroup.CM_TX_RETRIES, cm("tx.retries", "sent again"),
          CounterGroup.CM_RX_MESSAGES, cm("rx.messages", "received, duplicates included"),
          CounterGroup.CM_RX_DUPLICATES, cm("rx.duplicates", "received again"));

  private static final Pattern WORD_BREAK =
      Pattern.compile("[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");

  /** Endings that Prometheus's client strips, or that stand for another type of metric. */
  private static final Pattern RESERVED_ENDING = Pattern.compile("\\.(total|created|info|bucket)$");

  private record File(boolean ofDevice, CounterGroup group, String name) {
    // Spelt out for speed, as those of a series are.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof File that
          && ofDevice == that.ofDevice
          && group == that.group
          && name.equals(that.name);
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }
  }

  private record Known(Metric metric, CounterInfo.Unit unit) {}

  private final boolean nodeExporterNames;
  private final Map<File, Known> files = new ConcurrentHashMap<>();
  private final Set<String> names = ConcurrentHashMap.newKeySet();

  CounterMetrics(boolean nodeExporterNames) {
    this.nodeExporterNames = nodeExporterNames;
  }

  private static Metric cm(String name, String what) {
    return Metric.counter(
        "rdma.cm." + name,
        name.endsWith("messages") ? "messages" : null,
        "Connection-manager messages " + what + ".",
        "device",
        "port",
        "message");
  }

  void addOfPort(Counter counter, List<String> port, Readout readout) {
    Metric cm = CONNECTION_MANAGER.get(counter.info().group());
    if (cm != null) {
      readout.put(cm, List.of(port.get(0), port.get(1), counter.name()), counter.reading());
    } else {
      add(false, counter, port, readout);
    }
  }

  void addOfDevice(Counter counter, String device, Readout readout) {
    add(true, counter, List.of(device), readout);
  }

  private void add(boolean ofDevice, Counter counter, List<String> tags, Readout readout) {
    if (!counter.reading().isAvailable()) {
      return;
    }
    CounterInfo info = counter.info();
    Known known = files.computeIfAbsent(new File(ofDevice, info.group(), info.name()), this::learn);
    double value = counter.reading().doubleValue();
    if (known.unit().bytes().isPresent()) {
      // Only the size of a step is the driver's: port_rcv_data is words on mlx5, flits on hfi1.
      value *= info.unit().bytes().orElse(known.unit().bytes().getAsInt());
    } else if (known.unit() == CounterInfo.Unit.MILLISECONDS) {
      value /= 1000;
    }
    readout.put(known.metric(), tags, value);
  }

  private Known learn(File file) {
    CounterInfo info = CounterInfo.describe(file.group(), file.name());
    // A registry would add "bytes" to these a second time, and so change their released names.
    String unit = file.name().startsWith("total_bytes_") ? null : baseUnit(info.unit());
    Optional<String> theirs =
        nodeExporterNames && !file.ofDevice() ? NodeExporterNames.of(info) : Optional.empty();
    String name = theirs.orElseGet(() -> uniqueName(file, unit));
    String path = Printable.escapeButNewlines(info.toString());
    String description =
        info.description()
            .map(text -> text + " From " + path + ".")
            .orElse("The driver's counter " + path + ".");
    return new Known(
        new Metric(
            info.kind() == CounterInfo.Kind.COUNTER,
            name,
            unit == null && name.endsWith(".packets") ? Metric.PACKETS : unit,
            description,
            file.ofDevice() ? new String[] {"device"} : PortMetrics.PORT),
        info.unit());
  }

  /** Registries append the unit to a name, so a plain count has none unless its name ends in it. */
  private static @Nullable String baseUnit(CounterInfo.Unit unit) {
    if (unit.bytes().isPresent()) {
      return Metric.BYTES;
    }
    return unit == CounterInfo.Unit.MILLISECONDS ? Metric.SECONDS : null;
  }

  private String uniqueName(File file, @Nullable String unit) {
    String words = Ascii.toLowerCase(WORD_BREAK.matcher(file.name()).replaceAll("."));
    String name = prefix(file) + CharMatcher.is('.').trimFrom(words);
    if (name.endsWith(".") || RESERVED_ENDING.matcher(name).find()) {
      name = CharMatcher.is('.').trimTrailingFrom(name) + ".value";
    }
    // Two files can come to one name, as a_b and aB do. The later one gets a suffix of its own.
    boolean free = names.add(name);
    if (unit != null && !name.endsWith("." + unit)) {
      free &= names.add(name + "." + unit);
    }
    return free ? name : name + ".x" + Hashing.crc32().hashString(file.name(), UTF_8);
  }

  private static String prefix(File file) {
    return switch (file.group()) {
      case PORT -> "rdma.counters.";
      case PORT_EXTENDED -> "rdma.ext.";
      case HARDWARE -> file.ofDevice() ? "rdma.device.hw." : "rdma.hw.";
      default -> "rdma." + file.group().folder().replace('_', '.') + ".";
    };
  }
}
