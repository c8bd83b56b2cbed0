package io.rdmamap.support;

import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Judges a simulated host over an interval in which a test does something to it. */
public abstract class Examination {
  public FakeHost fake =
      FakeHost.builder()
          .mlx5("ib")
          .device(DeviceProfile.MLX5_ROCE, "roce", d -> d.netdevs("eth0").gidSlots(8))
          .build();
  public final HealthPolicy.Builder policy = HealthPolicy.builder();

  @AfterEach
  public void close() {
    fake.close();
  }

  public void use(FakeHost.Builder host) {
    fake.close();
    fake = host.build();
  }

  public HealthReport now() {
    return policy.build().judge(fake.host().evidence(policy.build()));
  }

  public HealthReport over(int seconds, Runnable event) {
    Evidence before = fake.host().evidence(policy.build());
    fake.advance(Duration.ofSeconds(seconds));
    event.run();
    return policy.build().judge(fake.host().evidence(policy.build()).since(before));
  }

  /** Returns "SEVERITY rule device" for all that is not healthy. */
  public static List<String> reasons(HealthReport report) {
    return report.reasons().stream()
        .map(f -> (f.severity() + " " + f.rule() + " " + f.device().orElse("")).strip())
        .toList();
  }
}
