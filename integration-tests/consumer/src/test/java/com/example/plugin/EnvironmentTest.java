package com.example.plugin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaDevices;
import io.rdmamap.capture.Capture;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Sampler;
import io.rdmamap.counter.Scope;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows that the run is the one that was asked for, and that the rest of the core works in it. */
class EnvironmentTest {
  @Test
  void pathGuavaAndDependenciesAreAsAskedFor() {
    assertEquals(Boolean.getBoolean("expectModules"), RdmaDevices.class.getModule().isNamed());
    String guava =
        ImmutableList.class.getProtectionDomain().getCodeSource().getLocation().toString();
    assertTrue(guava.contains(System.getProperty("guava.version")), guava);
    for (String optional :
        List.of(
            "com.sun.jna.Native", "io.rdmamap.ethtool.Lanes", "io.rdmamap.netlink.RdmaNetlink")) {
      assertThrows(ClassNotFoundException.class, () -> Class.forName(optional));
    }
  }

  @Test
  void ratesEndpointsAndCaptures(@TempDir Path folder) {
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER);
        Sampler sampler = fake.host().sampler()) {
      CounterSnapshot before = sampler.sample();
      fake.advance(Duration.ofSeconds(1));
      assertTrue(
          sampler
              .sample()
              .since(before)
              .totals(Scope.HOST)
              .get(0)
              .traffic()
              .rxBytes()
              .value()
              .hasRisen());
      assertTrue(fake.host().endpoints().first().isPresent());

      Capture.of(fake.host()).writeTo(folder.resolve("capture"));
      try (FakeHost replayed = FakeHost.load(folder.resolve("capture"))) {
        assertEquals(fake.host().inventory(), replayed.host().inventory());
      }
    }
  }
}
