package io.rdmamap.internal.fs;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The part of this process's file descriptors that all samplers together may keep: half of those
 * that the program leaves free. Without it, a first sample would take the program's last one.
 */
public final class Descriptors {
  private static final String LIMIT_ROW = "Max open files";
  private static final AtomicInteger kept = new AtomicInteger();

  private static final ThreadLocal<Boolean> refused = new ThreadLocal<>();

  private final int share = measureShare();

  Descriptors() {}

  /**
   * Returns whether this thread may have run out of descriptors since it last asked. The JDK keeps
   * no errno, and the C library's words differ by locale, so any open counts that failed for a
   * cause with no exception of its own. No driver's failure does: sysfs asks it only in a read.
   */
  public static boolean mayHaveRunOut() {
    boolean may = refused.get() != null;
    refused.remove();
    return may;
  }

  static FileSystemException noted(FileSystemException failedOpen) {
    if (failedOpen.getClass() == FileSystemException.class) {
      refused.set(true);
    }
    return failedOpen;
  }

  private static int measureShare() {
    try {
      for (String row : Io.ownLimits()) {
        if (row.startsWith(LIMIT_ROW)) {
          String limits = row.substring(LIMIT_ROW.length()).strip();
          int limit = Text.index(Splitter.on(' ').split(limits).iterator().next());
          if (limit >= 0) {
            int keptBefore = kept.get();
            return (limit - Io.list(Path.of("/proc/self/fd")).size() + keptBefore) / 2;
          }
        }
      }
    } catch (IOException e) {
      // With no /proc, the sampler learns of the limit by meeting it.
    }
    return Integer.MAX_VALUE;
  }

  boolean tryTake() {
    return kept.getAndUpdate(count -> count < share ? count + 1 : count) < share;
  }

  void giveBack() {
    kept.decrementAndGet();
  }
}
