package io.rdmamap.queue;

import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.NaturalOrder;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds completion queue overruns in kernel log text from {@code dmesg}, {@code journalctl} or
 * syslog. On most drivers the log is the only trace of one.
 *
 * <p>It knows the lines of mlx4, mlx5, mthca, rxe, hns, hfi1, qib, cxgb4 and qedr. Finding none is
 * no proof: drivers limit their rate of logging, and some log nothing. The text must be one host's.
 * Thread-safe; time is linear in the text, and only the matching lines are kept.
 */
public final class KernelLog {
  private static final Pattern COLOUR = Pattern.compile("\u001b\\[[0-9;]{0,16}[mK]");
  private static final Pattern BLANKS = Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cf}]+");
  private static final Pattern PCI =
      Pattern.compile("\\b\\p{XDigit}{4,8}:\\p{XDigit}{2}:\\p{XDigit}{2}\\.[0-7]\\b");
  private static final Pattern NAME = Pattern.compile("([^ \"\\];=>]{1,64}): $");
  private static final Pattern UPTIME = Pattern.compile("\\[ ?(\\d{1,9})\\.(\\d{6})]");
  private static final Pattern KMSG_UPTIME = Pattern.compile("^\\d{1,4},\\d{1,19},(\\d{1,18}),");

  /** Syslog's tag for a process, which may quote a driver but is not one. */
  private static final Pattern PROCESS_TAG = Pattern.compile("(?<!kernel)\\[\\d{1,9}]: ");

  private KernelLog() {}

  /**
   * Returns the overruns in the order of the text, each tied to one of the devices if it can be.
   *
   * @throws RdmaException if a line is longer than 16 MiB
   */
  public static ImmutableList<CqOverrun> cqOverruns(CharSequence log, List<RdmaDevice> devices) {
    try {
      return scan(new StringReader(log.toString()), devices);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  /**
   * As {@link #cqOverruns(CharSequence, List)}, for a saved log in UTF-8 or UTF-16, gzipped or not.
   * Reads the stream to its end and leaves it open.
   *
   * @throws RdmaException if the stream fails, or is a binary journal or another kind of archive
   */
  public static ImmutableList<CqOverrun> cqOverruns(InputStream log, List<RdmaDevice> devices) {
    try {
      return scan(LogLines.decode(log), devices);
    } catch (EOFException e) {
      throw new RdmaException("cannot read the kernel log: it is cut short", e);
    } catch (IOException e) {
      throw new RdmaException("cannot read the kernel log: " + e.getMessage(), e);
    }
  }

  private static ImmutableList<CqOverrun> scan(Reader log, List<RdmaDevice> devices)
      throws IOException {
    var found = ImmutableList.<CqOverrun>builder();
    LogLines.forEach(log, (line, number) -> recognise(line, number, devices).ifPresent(found::add));
    return found.build();
  }

  private static Optional<CqOverrun> recognise(String raw, long number, List<RdmaDevice> devices) {
    // grep colours what it matched, which may be part of a hint.
    String plain = raw.indexOf('\u001b') < 0 ? raw : COLOUR.matcher(raw).replaceAll("");
    for (OverrunWording wording : OverrunWording.ALL) {
      if (!plain.contains(wording.hint())) {
        continue;
      }
      String line = BLANKS.matcher(plain).replaceAll(" ").strip();
      Matcher message = wording.pattern().matcher(line);
      if (!message.find()) {
        continue;
      }
      String prefix = line.substring(0, message.start());
      if (PROCESS_TAG.matcher(prefix).find()) {
        return Optional.empty();
      }
      Optional<PciAddress> pci = pciAddress(prefix);
      Optional<String> name = wording.namesDevice() ? lastWord(prefix) : Optional.empty();
      return Optional.of(
          CqOverrun.of(
              subFunction(prefix, devices).or(() -> device(pci, name, devices)),
              wording.driver(),
              pci,
              name,
              message.groupCount() == 0
                  ? OptionalLong.empty()
                  : OptionalLong.of(Long.parseLong(message.group(1), wording.radix())),
              uptime(prefix),
              number,
              line));
    }
    return Optional.empty();
  }

  /** A sub-function logs under its name on the auxiliary bus, not under its parent's address. */
  private static Optional<String> subFunction(String prefix, List<RdmaDevice> devices) {
    return devices.stream()
        .filter(device -> device.auxiliaryId().filter(id -> prefix.contains(id + ": ")).isPresent())
        .map(RdmaDevice::name)
        .findFirst();
  }

  /** An address outlasts a rename, and a name may since have passed to another adapter. */
  private static Optional<String> device(
      Optional<PciAddress> pci, Optional<String> name, List<RdmaDevice> devices) {
    List<String> candidates =
        devices.stream()
            .filter(device -> pci.isEmpty() || device.pciAddress().equals(pci))
            .filter(device -> pci.isEmpty() || device.auxiliaryId().isEmpty())
            .map(RdmaDevice::name)
            .toList();
    Optional<String> named = name.filter(candidates::contains);
    if (named.isPresent() || pci.isEmpty()) {
      return named;
    }
    // An SMI sub-device shares its parent's function, and carries no application's queues.
    return candidates.stream()
        .min(
            comparing((String each) -> each.startsWith("smi"))
                .thenComparing(NaturalOrder.INSTANCE));
  }

  private static Optional<PciAddress> pciAddress(String prefix) {
    Optional<PciAddress> last = Optional.empty();
    Matcher matcher = PCI.matcher(prefix);
    while (matcher.find()) {
      last = PciAddress.tryParse(matcher.group());
    }
    return last;
  }

  private static Optional<String> lastWord(String prefix) {
    Matcher matcher = NAME.matcher(prefix);
    return matcher.find() ? Optional.of(matcher.group(1)) : Optional.empty();
  }

  private static Optional<Duration> uptime(String prefix) {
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
