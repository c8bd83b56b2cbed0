package io.rdmamap.it.kernel.guest;

import com.google.common.base.Throwables;
import java.util.Locale;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/** Prints a line for each test as it ends, and the totals. */
final class Report implements TestExecutionListener {
  private int passed;
  private int failed;
  private int skipped;
  private long started;

  @Override
  public void executionStarted(TestIdentifier test) {
    started = System.nanoTime();
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    skipped++;
    System.out.println("skip " + name(test) + ": " + reason);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    Throwable cause = result.getThrowable().orElse(null);
    if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
      executionSkipped(test, String.valueOf(cause));
    } else if (cause != null) {
      failed++;
      System.out.println("FAIL " + name(test));
      Throwables.getStackTraceAsString(cause)
          .lines()
          .filter(line -> !line.matches("\\s+at (org\\.junit\\.|java\\.base/).*"))
          .forEach(line -> System.out.println("     " + line));
    } else if (test.isTest()) {
      passed++;
      double seconds = (System.nanoTime() - started) / 1e9;
      System.out.printf(Locale.ROOT, "ok   %s (%.1f s)%n", name(test), seconds);
    }
  }

  /** Prints the totals, and returns whether the run was a success. */
  boolean finish(String pattern) {
    if (passed + failed == 0) {
      System.out.println("FAIL no test ran for the pattern " + pattern);
      failed++;
    }
    System.out.printf(
        Locale.ROOT,
        "Linux %s, Java %d: %d passed, %d failed, %d skipped%n",
        System.getProperty("os.version"),
        Runtime.version().feature(),
        passed,
        failed,
        skipped);
    return failed == 0;
  }

  private static String name(TestIdentifier test) {
    return test.getSource().orElse(null) instanceof MethodSource method
        ? method.getJavaClass().getSimpleName() + "#" + test.getLegacyReportingName()
        : test.getDisplayName();
  }
}
