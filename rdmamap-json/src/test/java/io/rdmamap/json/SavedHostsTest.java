package io.rdmamap.json;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.capture.Capture;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavedHostsTest {
  @Test
  void eachSavedFormGivesTheHostsProfile(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("host");
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      HostProfile profile = HostProfile.read(fake.host());
      assertThat(profile.toString()).contains("qos.");

      Capture.of(fake.host()).writeTo(file);
      assertThat(RdmaJson.readProfile(file)).isEqualTo(profile);
      Files.writeString(file, profile.toString());
      assertThat(RdmaJson.readProfile(file).toString()).isEqualTo(profile.toString());
      Files.writeString(file, RdmaJson.write(fake.host().inventory()));
      assertThat(RdmaJson.readProfile(file)).isEqualTo(HostProfile.of(fake.host().inventory()));
    }
  }
}
