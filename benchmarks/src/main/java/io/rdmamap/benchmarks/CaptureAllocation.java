package io.rdmamap.benchmarks;

import com.sun.management.ThreadMXBean;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.qos.QosReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;

/**
 * {@code ROOT FILE TIMES} saves a masked capture so many times, and prints the bytes that the last
 * one allocated. It names the sections, so that it runs on 0.2.0 too and does the same there.
 */
final class CaptureAllocation {
  private CaptureAllocation() {}

  public static void main(String[] args) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long bytes = 0;
    for (int i = 0; i < Integer.parseInt(args[2]); i++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      Capture.builder(RdmaHost.at(Path.of(args[0])))
          .section(LaneReader.captureSection())
          .section(RdmaNetlink.captureSection())
          .section(QosReader.captureSection())
          .masked()
          .take()
          .writeTo(Path.of(args[1]));
      bytes = threads.getCurrentThreadAllocatedBytes() - before;
    }
    System.out.println(bytes);
  }
}
