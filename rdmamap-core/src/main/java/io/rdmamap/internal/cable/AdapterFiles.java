package io.rdmamap.internal.cable;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.rdmamap.cable.Cable.PcieErrors;
import io.rdmamap.cable.Cable.Sensor;
import io.rdmamap.device.PciAddress;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The temperatures and PCIe errors that sysfs keeps under an adapter and its bridges. */
public final class AdapterFiles {
  private static final Pattern SENSOR = Pattern.compile("temp\\d+_input");
  private static final List<String> LIMITS = List.of("_max", "_crit", "_emergency");
  private static final List<String> ERROR_FILES =
      List.of("aer_dev_correctable", "aer_dev_nonfatal", "aer_dev_fatal");
  private static final Pattern COUNT = Pattern.compile("(\\S.*?)\\s+(\\d+)");

  /** Adapters share their upper bridges. */
  private final Map<PciAddress, Optional<PcieErrors>> errors = new HashMap<>();

  /** Returns an adapter's handle, and those of the parts on which mlx5 keeps its queues' health. */
  public static List<String> handlesAt(Path root, String handle) {
    Dir adapter = Sysfs.at(root).dir("bus/" + handle.replace("/", "/devices/"));
    List<String> handles = Lists.newArrayList(handle);
    for (String name : adapter == null ? List.<String>of() : adapter.list()) {
      if (name.contains(".eth.")) {
        handles.add("auxiliary/" + name);
      }
    }
    return handles;
  }

  static ImmutableList<Sensor> sensors(Dir adapter) {
    var sensors = ImmutableList.<Sensor>builder();
    Dir chips = adapter.child("hwmon");
    for (String name : chips == null ? List.<String>of() : chips.list()) {
      Dir chip = requireNonNull(chips).child(name);
      for (String file : chip == null ? List.<String>of() : chip.list()) {
        if (SENSOR.matcher(file).matches()) {
          sensor(requireNonNull(chip), file.replace("_input", "")).ifPresent(sensors::add);
        }
      }
    }
    return sensors.build();
  }

  private static Optional<Sensor> sensor(Dir chip, String prefix) {
    Double celsius = chip.parse(prefix + "_input", AdapterFiles::celsius);
    if (celsius == null) {
      return Optional.empty();
    }
    OptionalDouble limit =
        LIMITS.stream()
            .flatMap(kind -> Stream.ofNullable(chip.parse(prefix + kind, AdapterFiles::celsius)))
            .mapToDouble(each -> each)
            .filter(each -> each > 0)
            .min();
    String name = requireNonNullElse(chip.text(prefix + "_label"), prefix);
    // mlx5 reports 0 for an empty cage, and for a copper cable.
    return Optional.of(new Sensor(name, celsius, limit))
        .filter(sensor -> sensor.celsius() != 0 || !sensor.isOfModule());
  }

  private static double celsius(String thousandths) {
    Long value = Longs.tryParse(thousandths);
    checkArgument(value != null, "expected thousandths of a degree, not \"%s\"", thousandths);
    return value / 1000.0;
  }

  /** Each end of a link counts only what it receives, so the bridges above matter too. */
  ImmutableList<PcieErrors> errorsFrom(Dir adapter) {
    var path = ImmutableList.<PcieErrors>builder();
    for (Dir dir = adapter; !dir.isTop(); dir = dir.parent()) {
      Dir function = dir;
      PciAddress.tryParse(dir.name())
          .flatMap(address -> errors.computeIfAbsent(address, at -> errorsOf(at, function)))
          .ifPresent(path::add);
    }
    return path.build();
  }

  private static Optional<PcieErrors> errorsOf(PciAddress address, Dir function) {
    Map<String, Long> byName = new LinkedHashMap<>();
    List<OptionalLong> totals = new ArrayList<>();
    for (String file : ERROR_FILES) {
      Long total = function.parse(file, text -> total(text, byName));
      totals.add(total == null ? OptionalLong.empty() : OptionalLong.of(total));
    }
    return totals.stream().allMatch(OptionalLong::isEmpty)
        ? Optional.empty()
        : Optional.of(
            new PcieErrors(
                address, totals.get(0), totals.get(1), totals.get(2), ImmutableMap.copyOf(byName)));
  }

  private static long total(String text, Map<String, Long> byName) {
    for (String line : (Iterable<String>) text.lines()::iterator) {
      Matcher count = COUNT.matcher(line.strip());
      if (line.length() < 100 && count.matches()) {
        long value = Long.parseUnsignedLong(count.group(2));
        if (count.group(1).startsWith("TOTAL_ERR_")) {
          return value;
        } else if (value != 0) {
          byName.merge(count.group(1), value, Long::sum);
        }
      }
    }
    throw new IllegalArgumentException("it has no line TOTAL_ERR_ with a count");
  }
}
