package io.rdmamap.it.fuzz;

import io.rdmamap.it.fabric.DatagramTarget;
import io.rdmamap.it.netlink.ReplyTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The entry points that {@code bin/fuzz} and Jazzer call. */
public final class Fuzzer {
  private static Target target;

  private Fuzzer() {}

  private static Target named(String name) throws IOException {
    return switch (name) {
      case "sysfs" -> new AttributeTarget();
      case "counter" -> new CounterTarget();
      case "ethtool" -> new EthtoolTarget();
      case "module" -> new ModuleTarget();
      case "netlink" -> new ReplyTarget();
      case "fabric" -> new DatagramTarget();
      case "capture" -> new CaptureTarget();
      case "filters" -> new FilterTarget();
      case "kernel-log" -> new KernelLogTarget();
      default -> throw new IllegalArgumentException("no target " + name);
    };
  }

  /** Writes the seeds of the target {@code args[0]} into the folder {@code args[1]}. */
  public static void main(String[] args) throws IOException {
    List<byte[]> seeds = named(args[0]).seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(Path.of(args[1], "seed-" + i), seeds.get(i));
    }
  }

  public static void fuzzerInitialize(String[] args) throws IOException {
    target = named(args[0]);
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    target.check(input);
  }
}
