package io.rdmamap.benchmarks;

import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Path;

/** Writes the simulated 8-GPU node into a folder. */
final class ExportPreset {
  private ExportPreset() {}

  public static void main(String[] args) {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      fake.exportTo(Path.of(args[0]));
    }
  }
}
