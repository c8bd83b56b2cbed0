package io.rdmamap.queue;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One pass over a kernel log, which keeps only the lines that have a known wording. */
final class LogScanner {
  private static final Pattern COLOUR = Pattern.compile("\u001b\\[[0-9;]{0,16}[mK]");
  private static final Pattern JSON = Pattern.compile("[\\s\ufeff\\[]{0,8}[{\"]");

  /** One line can hold a whole log: as JSON strings, or with its line ends lost. */
  private static final Splitter ENTRIES =
      Splitter.on(Pattern.compile("(?<!\\\\)\"|\\\\n| (?=\\[ {0,8}\\d{1,9}\\.\\d{6}])"));

  private final List<RdmaDevice> devices;
  private final List<CqOverrun> overruns = new ArrayList<>();
  private final List<AdapterFault> faults = new ArrayList<>();
  private final LogContent content = new LogContent();

  private LogScanner(List<RdmaDevice> devices) {
    this.devices = devices;
  }

  static KernelLog scan(Reader log, List<RdmaDevice> devices) throws IOException {
    LogScanner scanner = new LogScanner(devices);
    LogLines.forEach(log, scanner::line);
    return scanner.finish();
  }

  private KernelLog finish() {
    boolean found = !overruns.isEmpty() || !faults.isEmpty();
    Optional<String> doubt = content.doubt();
    if (!found && doubt.isPresent()) {
      throw new RdmaException(doubt.get());
    }
    return new KernelLog(
        ImmutableList.copyOf(overruns),
        ImmutableList.copyOf(faults),
        !found && !content.hasMessages(),
        doubt.orElse(null));
  }

  private void line(String raw, long number) {
    // grep colours what it matched, which may be part of a hint.
    String line = raw.indexOf('\u001b') < 0 ? raw : COLOUR.matcher(raw).replaceAll("");
    content.add(line);
    boolean several = line.length() > LogMessage.LONGEST_SHOWN || JSON.matcher(line).lookingAt();
    for (String entry : several ? ENTRIES.split(line) : List.of(line)) {
      findOverrun(entry, line, number);
      findFault(entry, line, number);
    }
  }

  private void findOverrun(String entry, String line, long number) {
    for (OverrunWording wording : OverrunWording.ALL) {
      LogMessage message =
          entry.contains(wording.hint())
              ? LogMessage.find(wording.pattern(), LogMessage.tidy(entry), line).orElse(null)
              : null;
      if (message != null) {
        Optional<String> name = wording.namesDevice() ? message.lastWord() : Optional.empty();
        overruns.add(
            CqOverrun.of(
                message.device(name, devices),
                wording.driver(),
                message.pciAddress(),
                name,
                message.match().groupCount() == 0
                    ? OptionalLong.empty()
                    : OptionalLong.of(Long.parseLong(message.match().group(1), wording.radix())),
                message.uptime(),
                number,
                message.line()));
        return;
      }
    }
  }

  private void findFault(String entry, String line, long number) {
    @Nullable String tidy = null;
    for (FaultWording wording : FaultWording.ALL) {
      if (!entry.contains(wording.driver())) {
        continue;
      }
      tidy = tidy == null ? LogMessage.tidy(entry) : tidy;
      LogMessage message = LogMessage.find(wording.pattern(), tidy, line).orElse(null);
      if (message != null) {
        faults.add(
            AdapterFault.of(
                wording.kind(),
                message.device(message.lastWord(), devices),
                wording.driver().strip(),
                message.pciAddress(),
                message.uptime(),
                number,
                message.line()));
        return;
      }
    }
  }
}
