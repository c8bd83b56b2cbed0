package io.rdmamap.cli.internal.health;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.health.HealthPolicy;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import picocli.CommandLine;

@Tag("slow")
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PolicyOptionsTest {
  @Test
  void aReferenceWithAHungDeviceIsGivenUpOnWithANote() {
    try (FakeHost fake = FakeHost.builder().mlx5("sick").mlx5("well").build()) {
      PolicyOptions options = new PolicyOptions();
      new CommandLine(options)
          .registerConverter(Path.class, name -> fake.root())
          .parseArgs("--like=reference");
      List<String> notes = new ArrayList<>();
      options.apply(HealthPolicy.standard().toBuilder(), Duration.ofSeconds(30), notes::add);
      assertThat(notes).isEmpty();

      fake.device("sick").hang();
      options.apply(HealthPolicy.standard().toBuilder(), Duration.ofSeconds(2), notes::add);
      assertThat(notes)
          .containsExactly("Some of " + fake.root() + " could not be read, and is not compared.");
    }
  }
}
