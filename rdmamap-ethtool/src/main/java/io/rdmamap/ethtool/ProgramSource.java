package io.rdmamap.ethtool;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.rdmamap.ethtool.BoundedProcess.Result;
import io.rdmamap.ethtool.EthtoolException.Reason;
import io.rdmamap.internal.live.LiveSystem;
import io.rdmamap.internal.live.NetdevIdentity;
import io.rdmamap.internal.text.Printable;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Statistics from running {@code ethtool -S}. */
final class ProgramSource extends NamespaceSource {
  /** An ordinary user's PATH lacks these. */
  static final ImmutableList<String> SYSTEM_FOLDERS =
      ImmutableList.of("/usr/local/sbin", "/usr/sbin", "/sbin", "/usr/bin", "/bin");

  /** How many runs in a row must give the same doubtful answer before it is believed. */
  static final int CONFIRMATIONS = 4;

  private static final int MAX_RUNS = 16;
  private static final int KILLED_BY_SIGNAL = 128;
  private static final Pattern NON_ZERO_VALUE = Pattern.compile(": [1-9]\\d*+$", Pattern.MULTILINE);

  private final Supplier<Path> executable;
  private final Duration timeLimit;

  ProgramSource(Supplier<Path> executable, Duration timeLimit) {
    checkArgument(
        !timeLimit.isNegative() && !timeLimit.isZero(),
        "the time limit must be positive: %s",
        timeLimit);
    this.executable = executable;
    this.timeLimit = timeLimit;
  }

  static Path find(@Nullable String searchPath) {
    return find(searchPath, SYSTEM_FOLDERS);
  }

  static Path find(@Nullable String searchPath, List<String> systemFolders) {
    var path = Splitter.on(File.pathSeparatorChar).split(Objects.toString(searchPath, ""));
    for (String folder : Iterables.concat(path, systemFolders)) {
      // A relative entry would run whatever lies in the working directory.
      if (folder.startsWith("/") && isProgram(Path.of(folder, "ethtool"))) {
        return Path.of(folder, "ethtool");
      }
    }
    throw new EthtoolException(
        Reason.SOURCE_MISSING,
        "the ethtool program is not on the PATH or in "
            + String.join(", ", systemFolders)
            + ": install it, or add JNA to use the ioctl");
  }

  private static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  @Override
  Optional<NetdevIdentity> identity(String netdev) {
    checkName(netdev);
    return LiveSystem.identify(netdev);
  }

  @Override
  public Statistics statistics(String netdev) {
    checkName(netdev);
    // ethtool has no "--", and takes "*" to mean every interface.
    if (netdev.startsWith("-") || netdev.equals("*")) {
      throw new EthtoolException(
          Reason.FAILED,
          "the ethtool program could take the name "
              + Printable.quote(netdev)
              + " for an option, so it was not run; the ioctl source can read it");
    }
    Path program = executable.get();
    if (!isProgram(program)) {
      throw new EthtoolException(
          Reason.SOURCE_MISSING,
          "the ethtool program " + program + " is missing or not executable");
    }
    var command = List.of(program.toString(), "-S", netdev);
    var elapsed = Stopwatch.createStarted(new RunningTime());
    Result previous = null;
    int alike = 0;
    for (int run = 0; run < MAX_RUNS; run++) {
      Result result = BoundedProcess.run(command, elapsed, timeLimit);
      alike = result.equals(previous) ? alike + 1 : 1;
      if (!isDoubtful(result) || alike == CONFIRMATIONS) {
        return interpret(netdev, result);
      }
      previous = result;
    }
    throw new EthtoolException(
        Reason.FAILED, "ethtool -S " + netdev + " gave no steady answer in " + MAX_RUNS + " runs");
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

  private static Statistics interpret(String netdev, Result result) {
    if (result.status() == 0) {
      return StatisticsParser.parse(result.output(), "the output of ethtool -S " + netdev);
    }
    if (saysNoStatistics(result)) {
      throw EthtoolException.noStatistics(netdev);
    }
    if (result.errors().contains("No such device")) {
      throw EthtoolException.noSuchInterface(netdev, null);
    }
    throw new EthtoolException(
        Reason.FAILED,
        "ethtool -S "
            + netdev
            + " exited with status "
            + result.status()
            + ": "
            + Printable.quote(result.errors().strip()));
  }

  /** A clock for one who looks every few milliseconds: a long gap is a stop of this process. */
  private static final class RunningTime extends Ticker {
    private static final long LONGEST_GAP = Duration.ofMillis(250).toNanos();
    private long looked = System.nanoTime();
    private long ran;

    @Override
    public long read() {
      long now = System.nanoTime();
      ran += Math.min(now - looked, LONGEST_GAP);
      looked = now;
      return ran;
    }
  }

  @Override
  public String toString() {
    return "program";
  }
}
