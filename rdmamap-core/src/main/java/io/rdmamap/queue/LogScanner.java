package io.rdmamap.queue;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.text.Pasted;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One pass over a kernel log, which keeps only the lines that have a known wording. */
final class LogScanner {
  private static final int LONGEST_LINE = 16 << 20;
  private static final Pattern JSON = Pattern.compile("[\\s\\[]{0,8}[{\"]");

  /** One line can hold a whole log: as JSON strings, or with its line ends lost. */
  private static final Splitter ENTRIES =
      Splitter.on(Pattern.compile("(?<!\\\\)\"|\\\\n| (?=\\[ {0,8}\\d{1,9}\\.\\d{6}])"));

  private final List<RdmaDevice> devices;
  private final LatestLines<CqOverrun> overruns =
      new LatestLines<>(
          each -> List.of(each.driver(), each.device(), each.pciAddress()),
          each -> List.of(each.driver(), each.device()),
          (earlier, later) -> later.after(earlier));
  private final LatestLines<AdapterFault> faults =
      new LatestLines<>(
          each -> List.of(each.kind(), each.driver(), each.device(), each.pciAddress()),
          each -> List.of(each.kind(), each.driver(), each.device()),
          (earlier, later) -> later.after(earlier));
  private final LogContent content = new LogContent();
  private boolean afterLockup;

  LogScanner(List<RdmaDevice> devices) {
    this.devices = devices;
  }

  KernelLog scan(Reader log) throws IOException {
    split(log);
    ImmutableList<CqOverrun> allOverruns = overruns.toList();
    ImmutableList<AdapterFault> allFaults = faults.toList();
    boolean found = !allOverruns.isEmpty() || !allFaults.isEmpty();
    Optional<String> doubt = content.doubt(found);
    if (!found && doubt.isPresent()) {
      throw new RdmaException(doubt.get());
    }
    return new KernelLog(allOverruns, allFaults, !found && content.isBlank(), doubt);
  }

  private void split(Reader text) throws IOException {
    var line = new StringBuilder();
    char[] buffer = new char[8192];
    long number = 1;
    int length = 0;
    boolean afterReturn = false;
    for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
      for (int i = 0; i < count; i++) {
        char c = buffer[i];
        if (c == '\r' || (c == '\n' && !afterReturn)) {
          line(line.toString(), number++);
          line.setLength(0);
          length = 0;
        } else if (++length > LONGEST_LINE) {
          throw new RdmaException(
              "line " + number + " of the kernel log is longer than 16 MiB, so it is not a log");
        } else if (c == 0) {
          continue; // A crash leaves runs of NUL in syslog; so does UTF-16 with no mark.
        } else if (c != '\n') {
          line.append(c);
        }
        afterReturn = c == '\r';
      }
    }
    line(line.toString(), number);
  }

  private void line(String raw, long number) {
    // grep colours what it matched, which may be part of a hint.
    String line = Pasted.undecorated(raw);
    content.add(line);
    boolean several = line.length() > LogMessage.LONGEST_SHOWN || JSON.matcher(line).lookingAt();
    for (String entry : several ? ENTRIES.split(line) : List.of(line)) {
      if (!findOverrun(entry, line, number)) {
        findFault(FaultWording.ALL, entry, line, number);
      }
      // The kernel reports a lockup on one line, and where the processor was on a later one.
      if (FaultWording.LOCKUP.matcher(entry).find()) {
        afterLockup = true;
      } else if (afterLockup && FaultWording.STUCK_AT.matcher(entry).find()) {
        afterLockup = false;
        findFault(FaultWording.LOCKUPS, entry, line, number);
      }
    }
  }

  private boolean findOverrun(String entry, String line, long number) {
    for (OverrunWording wording : OverrunWording.ALL) {
      LogMessage message =
          entry.contains(wording.hint())
              ? LogMessage.find(wording.pattern(), LogMessage.tidy(entry), line).orElse(null)
              : null;
      if (message != null) {
        Optional<String> name = wording.namesDevice() ? message.lastWord() : Optional.empty();
        overruns.add(
            new CqOverrun(
                message.device(name, devices),
                wording.driver(),
                message.pciAddress(),
                name,
                message.match().groupCount() == 0
                    ? OptionalLong.empty()
                    : OptionalLong.of(Long.parseLong(message.match().group(1), wording.radix())),
                message.uptime(),
                number,
                message.line(),
                1));
        return true;
      }
    }
    return false;
  }

  private void findFault(List<FaultWording> wordings, String entry, String line, long number) {
    @Nullable String tidy = null;
    for (FaultWording wording : wordings) {
      if (!wording.isNamedIn(entry)) {
        continue;
      }
      tidy = tidy == null ? LogMessage.tidy(entry) : tidy;
      LogMessage message = LogMessage.find(wording.pattern(), tidy, line).orElse(null);
      if (message != null) {
        faults.add(
            new AdapterFault(
                wording.kind(),
                message.device(message.lastWord(), devices),
                wording.driver(),
                message.pciAddress(),
                message.uptime(),
                number,
                message.line(),
                1));
        return;
      }
    }
  }
}
