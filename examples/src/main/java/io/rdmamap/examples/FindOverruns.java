package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.queue.CqOverrun;
import io.rdmamap.queue.KernelLog;
import java.io.InputStream;
import java.io.PrintStream;

/** Reads {@code dmesg}'s output from standard input, and prints the CQ overruns in it. */
public final class FindOverruns {
  private FindOverruns() {}

  public static void main(String[] args) {
    print(RdmaDevices.host(), System.in, System.out);
  }

  static void print(RdmaHost host, InputStream log, PrintStream out) {
    for (CqOverrun overrun : KernelLog.cqOverruns(log, host.devices())) {
      out.println(overrun.device().orElse("unknown device") + ": line " + overrun.lineNumber());
    }
  }
}
