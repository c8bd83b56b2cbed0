package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PciAddress;
import io.rdmamap.job.Allocator;
import io.rdmamap.job.Lease;
import io.rdmamap.job.Share;
import io.rdmamap.job.Usage;
import java.io.IOException;
import java.util.List;

/** Runs a command on two GPUs and their rails, and prints what it sent. */
public final class RunAJob {
  private RunAJob() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    System.out.println(run(Allocator.of(RdmaDevices.host()), new ProcessBuilder(args).inheritIO()));
  }

  static Usage run(Allocator allocator, ProcessBuilder job)
      throws IOException, InterruptedException {
    try (Lease lease = allocator.acquire(2)) {
      job.environment().putAll(lease.variables());
      job.start().waitFor();
      return lease.usage();
    }
  }

  /** Where another scheduler has chosen the GPUs. */
  static void prepare(RdmaHost host, List<PciAddress> gpus, ProcessBuilder job) {
    Share share = Share.of(host, gpus);
    job.environment().putAll(share.variables());
  }
}
