package io.rdmamap.json;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Inventory;
import io.rdmamap.ethtool.LaneSnapshot;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.netlink.Listing;
import io.rdmamap.qos.HostQos;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What 0.2.0 wrote opens whole. The values are of a simulated host with unreadable files, unknown
 * states and the largest numbers; the state file and the profile are of the RoCE server preset.
 */
class StoredFilesTest {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private static String stored(String name) throws IOException {
    return Resources.toString(StoredFilesTest.class.getResource("0.2.0/" + name), UTF_8);
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Inventory.class,
        CounterSnapshot.class,
        HealthReport.class,
        HostQos.class,
        HostSettings.class,
        LaneSnapshot.class,
        Listing.class,
        io.rdmamap.netlink.Resources.class
      })
  void everyValueIsKept(Class<?> type) throws IOException {
    String then = stored(type.getSimpleName() + ".json");
    String now = RdmaJson.write(RdmaJson.read(then, type));
    // A netdev's failure now has the name of its problem's kind.
    RdmaJsonTest.checkContains(
        "",
        MAPPER.readTree(now),
        MAPPER.readTree(then.replace("\"NO_SUCH_INTERFACE\"", "\"VANISHED\"")));
  }

  @Test
  void aStateFileIsKept(@TempDir Path folder) throws IOException {
    String then = stored("LinkHistory.json");
    LinkHistory history = StateFile.read(Files.writeString(folder.resolve("state"), then));
    assertThat(history.links()).hasSize(2);
    RdmaJsonTest.checkContains("", MAPPER.readTree(RdmaJson.write(history)), MAPPER.readTree(then));
  }

  @Test
  void aProfileStillTellsItsOwnHostFromAnother() throws IOException {
    HostProfile reference = HostProfile.parse(stored("profile.txt"));
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      assertThat(HostProfile.read(fake.host()).differencesFrom(reference)).isEmpty();
      fake.file("sys/class/infiniband/mlx5_1/fw_ver", "22.40.1000\n");
      assertThat(HostProfile.read(fake.host()).differencesFrom(reference)).hasSize(1);
    }
  }
}
