package io.rdmamap.ethtool.internal.source;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.linux.Program;
import io.rdmamap.internal.linux.Program.Result;
import io.rdmamap.internal.live.LiveSystem;
import io.rdmamap.internal.live.NetdevIdentity;
import io.rdmamap.internal.text.Printable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Statistics from running {@code ethtool -S}. */
final class ProgramSource extends NamespaceSource {
  /** How many runs in a row must give the same doubtful answer before it is believed. */
  static final int CONFIRMATIONS = 4;

  private static final int MAX_RUNS = 16;
  private static final int KILLED_BY_SIGNAL = 128;
  private static final Pattern NON_ZERO_VALUE = Pattern.compile(": [1-9]\\d*+$", Pattern.MULTILINE);

  private static final Pattern STATISTIC =
      Pattern.compile("^(.+): (\\d{1,20})$", Pattern.MULTILINE);

  private final String searchPath;
  private final Duration timeLimit;

  ProgramSource(String searchPath, Duration timeLimit) {
    this.searchPath = searchPath;
    this.timeLimit = timeLimit;
  }

  @Override
  Optional<NetdevIdentity> identity(String netdev) {
    checkName(netdev);
    return LiveSystem.identify(netdev);
  }

  @Override
  public List<Map.Entry<String, Long>> statistics(String netdev) {
    checkName(netdev);
    // ethtool has no "--", and takes "*" to mean every interface.
    if (netdev.startsWith("-") || netdev.equals("*")) {
      throw new RdmaException(
          "the ethtool program could take the name "
              + Printable.quote(netdev)
              + " for an option, so it was not run; the ioctl source can read it");
    }
    Path file = Program.find("ethtool", searchPath).orElseThrow(ProgramSource::notInstalled);
    var program = new Program(file, timeLimit);
    Result previous = null;
    int alike = 0;
    for (int run = 0; run < MAX_RUNS; run++) {
      Result result = program.run(List.of("-S", netdev));
      alike = result.equals(previous) ? alike + 1 : 1;
      if (!isDoubtful(result) || alike == CONFIRMATIONS) {
        return interpret(netdev, result);
      }
      previous = result;
    }
    throw new RdmaException(
        "ethtool -S " + netdev + " gave no steady answer in " + MAX_RUNS + " runs");
  }

  /**
   * ethtool does not notice the count changing under it. A newer kernel then gives it no data, and
   * it prints zeros or "no stats available"; an older one overruns its heap, and it may crash.
   */
  private static boolean isDoubtful(Result result) {
    return result.status() == 0
        ? !NON_ZERO_VALUE.matcher(result.output()).find()
        : result.status() > KILLED_BY_SIGNAL || saysNoStatistics(result);
  }

  private static boolean saysNoStatistics(Result result) {
    return result.errors().contains("no stats available")
        || result.errors().contains("Operation not supported");
  }

  private static List<Map.Entry<String, Long>> interpret(String netdev, Result result) {
    if (result.status() == 0) {
      return STATISTIC
          .matcher(result.output())
          .results()
          .map(line -> Map.entry(line.group(1).strip(), Long.parseUnsignedLong(line.group(2))))
          .toList();
    }
    if (saysNoStatistics(result)) {
      return List.of();
    }
    if (result.errors().contains("No such device")) {
      throw noSuchInterface(netdev, "");
    }
    String errors = Printable.quote(result.errors().strip());
    throw new RdmaException(
        "ethtool -S " + netdev + " exited with status " + result.status() + ": " + errors);
  }

  private static RdmaException notInstalled() {
    return new RdmaException(
        Problem.Kind.UNSUPPORTED,
        "the ethtool program is not on the PATH or in "
            + Program.SYSTEM_PATH.replace(":", ", ")
            + ": install it, or add JNA to use the ioctl",
        null);
  }

  @Override
  public String toString() {
    return "program";
  }
}
