package io.rdmamap.internal.fs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A thread of this process as the kernel's scheduler sees it. To Java, one that sleeps in a driver
 * and one that only wants a CPU are both {@code RUNNABLE}.
 *
 * @param stat null where there is no procfs
 */
public record KernelThread(@Nullable Path stat) {
  public static final KernelThread UNKNOWN = new KernelThread(null);

  public static KernelThread current() {
    Path self = Path.of("/proc/thread-self");
    try {
      return new KernelThread(self.resolveSibling(Io.readLink(self)).resolve("stat"));
    } catch (IOException e) {
      return UNKNOWN;
    }
  }

  /** Returns whether it is known to have a CPU, or to wait for one. */
  public boolean isRunnable() {
    if (stat == null) {
      return false;
    }
    try (InputStream in = Channels.newInputStream(Io.open(stat))) {
      String line = new String(in.readNBytes(64), ISO_8859_1);
      // The state follows the thread's name, which may hold anything.
      return line.startsWith(") R", line.lastIndexOf(')'));
    } catch (IOException e) {
      return false;
    }
  }
}
