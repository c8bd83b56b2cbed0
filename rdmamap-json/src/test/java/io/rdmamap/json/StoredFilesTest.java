package io.rdmamap.json;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import com.google.common.io.Resources;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaException;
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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What 0.2.0 wrote opens whole. The values are of a simulated host with unreadable files, unknown
 * states and the largest numbers; the state file and the profile are of the RoCE server preset.
 */
class StoredFilesTest {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private static String stored(String name) throws IOException {
    return Resources.toString(StoredFilesTest.class.getResource("0.2.0/" + name), UTF_8);
  }

  static List<Class<?>> types() {
    return List.of(
        Inventory.class,
        CounterSnapshot.class,
        HealthReport.class,
        HostQos.class,
        HostSettings.class,
        LaneSnapshot.class,
        Listing.class,
        io.rdmamap.netlink.Resources.class);
  }

  @ParameterizedTest
  @MethodSource("types")
  void everyValueIsKept(Class<?> type) throws IOException {
    String then = stored(type.getSimpleName() + ".json");
    String now = RdmaJson.write(RdmaJson.read(then, type));
    // A netdev's failure now has the name of its problem's kind.
    RdmaJsonTest.checkContains(
        "",
        MAPPER.readTree(now),
        MAPPER.readTree(then.replace("\"NO_SUCH_INTERFACE\"", "\"VANISHED\"")));
  }

  @ParameterizedTest
  @MethodSource("types")
  void anyWrongValueIsAcceptedOrRefusedWithAMessage(Class<?> type) throws IOException {
    JsonNode document = MAPPER.readTree(stored(type.getSimpleName() + ".json"));
    JsonNode wrongValues = MAPPER.readTree("[null, -1, \"\", [{}]]");
    Set<String> keys = new HashSet<>();
    int refused = 0;
    for (ObjectNode object : objectsIn(document).toList()) {
      for (String key : ImmutableList.copyOf(object.fieldNames())) {
        JsonNode right = object.get(key);
        for (JsonNode wrong : keys.add(key + object.size()) ? wrongValues : List.<JsonNode>of()) {
          object.set(key, wrong);
          try {
            RdmaJson.write(RdmaJson.read(document.toString(), type));
          } catch (RdmaException e) {
            assertThat(e).hasMessageThat().startsWith("cannot read the JSON as ");
            refused++;
          }
        }
        object.set(key, right);
      }
    }
    assertThat(refused).isGreaterThan(10);
  }

  private static Stream<ObjectNode> objectsIn(JsonNode json) {
    Stream<ObjectNode> below = Streams.stream(json).flatMap(StoredFilesTest::objectsIn);
    return json instanceof ObjectNode object ? Stream.concat(Stream.of(object), below) : below;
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
