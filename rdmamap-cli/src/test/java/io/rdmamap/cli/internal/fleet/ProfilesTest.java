package io.rdmamap.cli.internal.fleet;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.fleet.HostProfile;
import io.rdmamap.testkit.FakeHost;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("slow")
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProfilesTest {
  @Test
  void aRootWithAHungDeviceIsIncompleteAndNotOdd() {
    try (FakeHost fake = FakeHost.builder().mlx5("sick").mlx5("well").build()) {
      HostProfile sound = Profiles.read(fake.root(), Duration.ofSeconds(30));
      assertThat(sound.isComplete()).isTrue();
      fake.device("sick").hang();
      HostProfile hung = Profiles.read(fake.root(), Duration.ofSeconds(2));
      assertThat(hung.isComplete()).isFalse();
      assertThat(hung.differencesFrom(sound)).isEmpty();
    }
  }
}
