package io.rdmamap.queue;

import static java.util.Comparator.comparing;

import com.google.common.collect.Streams;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.name.NaturalOrder;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A driver's message in a line of the log, and what stands before it: who logged it, and when.
 *
 * @param line the line, or the part round the message if it is too long to show
 */
record LogMessage(String prefix, MatchResult match, String line) {
  /** A kernel message is at most 1 KiB, but the journal's JSON puts many fields round it. */
  static final int LONGEST_SHOWN = 8192;

  private static final int LONGEST_MESSAGE = 1024;
  private static final Pattern BLANKS = Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cf}]+");
  private static final Pattern PCI =
      Pattern.compile("\\b\\p{XDigit}{4,8}:\\p{XDigit}{2}:\\p{XDigit}{2}\\.[0-7]\\b");
  private static final Pattern NAME = Pattern.compile("([^ \"\\];=>]{1,64})(?: \\(\\w+\\))?: $");
  private static final Pattern UPTIME = Pattern.compile("\\[ ?(\\d{1,9})\\.(\\d{6})]");
  private static final Pattern KMSG_UPTIME = Pattern.compile("^\\d{1,4},\\d{1,19},(\\d{1,18}),");

  /** Syslog's tag for a process, which may quote a driver but is not one. */
  private static final Pattern PROCESS_TAG = Pattern.compile("(?<!kernel)\\[\\d{1,9}]: ");

  /**
   * How a driver's own text begins. What follows may look like a tag, as mlx5's "cmd[3]: " does.
   */
  private static final Pattern DRIVER =
      Pattern.compile("\\w (" + PCI.pattern() + "|mlx5_core\\.sf\\.\\d)");

  static String tidy(String text) {
    return BLANKS.matcher(text).replaceAll(" ").strip();
  }

  /** Finds a wording in an entry that is {@linkplain #tidy tidy}, and is part of a line. */
  static Optional<LogMessage> find(Pattern wording, String entry, String line) {
    Matcher message = wording.matcher(entry);
    if (!message.find()) {
      return Optional.empty();
    }
    int from = Math.max(0, message.start() - LONGEST_MESSAGE);
    int to = Math.min(entry.length(), message.start() + LONGEST_MESSAGE);
    String prefix = entry.substring(from, message.start());
    String shown = line.length() <= LONGEST_SHOWN ? tidy(line) : entry.substring(from, to);
    Matcher driver = DRIVER.matcher(prefix);
    return PROCESS_TAG.matcher(driver.find() ? prefix.substring(0, driver.start()) : prefix).find()
        ? Optional.empty()
        : Optional.of(new LogMessage(prefix, message.toMatchResult(), shown));
  }

  /** An address outlasts a rename, and a name may since have passed to another adapter. */
  Optional<String> device(Optional<String> name, List<RdmaDevice> devices) {
    // A sub-function logs under its name on the auxiliary bus, not under its parent's address.
    for (RdmaDevice device : devices) {
      if (device.auxiliaryId().filter(id -> prefix.contains(id + ": ")).isPresent()) {
        return Optional.of(device.name());
      }
    }
    Optional<PciAddress> pci = pciAddress();
    if (pci.isEmpty()) {
      // Older kernels' transmit watchdog names only the netdev.
      return first(devices, device -> name.equals(Optional.of(device.name())))
          .or(() -> first(devices, device -> name.filter(device.netdevs()::contains).isPresent()));
    }
    List<String> candidates =
        devices.stream()
            .filter(device -> device.pciAddress().equals(pci) && device.auxiliaryId().isEmpty())
            .map(RdmaDevice::name)
            .toList();
    // An SMI sub-device shares its parent's function, and carries no application's queues.
    Comparator<String> smiLast = comparing(each -> each.startsWith("smi"));
    return name.filter(candidates::contains)
        .or(() -> candidates.stream().min(smiLast.thenComparing(NaturalOrder.INSTANCE)))
        .or(() -> first(devices, device -> bonds(device, pci.get())));
  }

  private static Optional<String> first(List<RdmaDevice> devices, Predicate<RdmaDevice> wanted) {
    return devices.stream().filter(wanted).map(RdmaDevice::name).findFirst();
  }

  /** A bond's device sits on its first member's function. After the last member's come VFs. */
  private static boolean bonds(RdmaDevice device, PciAddress address) {
    PciAddress own = device.pciAddress().orElse(null);
    if (own == null || !own.slot().equals(address.slot()) || device.auxiliaryId().isPresent()) {
      return false;
    }
    int member = address.function() - own.function();
    return member > 0
        && device.ports().stream()
            .filter(port -> port.role().carriesWholeBond())
            .flatMap(port -> port.bond().stream())
            .anyMatch(bond -> member < bond.members().size());
  }

  Optional<PciAddress> pciAddress() {
    return Streams.findLast(PCI.matcher(prefix).results())
        .flatMap(last -> PciAddress.tryParse(last.group()));
  }

  Optional<String> lastWord() {
    return NAME.matcher(prefix).results().findFirst().map(name -> name.group(1));
  }

  Optional<Duration> uptime() {
    Matcher stamp = UPTIME.matcher(prefix);
    if (stamp.find()) {
      return Optional.of(micros(stamp.group(1) + stamp.group(2)));
    }
    Matcher kmsg = KMSG_UPTIME.matcher(prefix);
    return kmsg.find() ? Optional.of(micros(kmsg.group(1))) : Optional.empty();
  }

  private static Duration micros(String digits) {
    return Duration.of(Long.parseLong(digits), ChronoUnit.MICROS);
  }
}
