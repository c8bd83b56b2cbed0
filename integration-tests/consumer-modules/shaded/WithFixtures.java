import io.rdmamap.RdmaHost;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Verdict;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Path;
import java.time.Duration;

/** Uses the testkit beside the shaded core, as the tests of a Hadoop job would. */
public final class WithFixtures {
  public static void main(String[] args) {
    var core = RdmaHost.class.getProtectionDomain().getCodeSource().getLocation();
    check("the core is " + core, core.toString().contains("core-shaded"));
    for (HostPreset preset : HostPreset.values()) {
      try (FakeHost fake = FakeHost.of(preset)) {
        check(
            preset.toString(),
            HealthPolicy.installed().examine(fake.host()).verdict() == Verdict.HEALTHY);
      }
    }
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      var before = fake.host().counters();
      fake.port("mlx5_0", 1).receive(8_000_000);
      fake.advance(Duration.ofSeconds(2));
      var port = fake.host().counters().since(before).requirePort("mlx5_0", 1);
      check("the clock", port.traffic().rxBytes().perSecond().orElseThrow() == 4_000_000);
    }
    try (FakeHost loaded = FakeHost.load(Path.of(args[0]))) {
      check("a capture", loaded.host().devices().size() == 9);
      check("its addresses", !loaded.host().interfaceAddresses().addressesOf("bond0").isEmpty());
    }
  }

  private static void check(String what, boolean holds) {
    if (!holds) {
      throw new AssertionError(what);
    }
  }
}
