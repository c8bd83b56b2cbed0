package io.rdmamap.kubernetes;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.testkit.DeviceProfile.MLX5_VF;
import static io.rdmamap.testkit.DeviceProfile.RXE;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.rdmamap.Deadline;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaException;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** bin/kubernetes-tests gives the same output to the programs that read it. */
@Tag("slow")
class KubernetesNodeTest {
  private static KubernetesNode node(FakeHost fake) {
    return KubernetesNode.of(fake.host().inventory());
  }

  private static JsonNode parse(KubernetesDocument document) {
    return assertDoesNotThrow(() -> new ObjectMapper().readTree(document.toJson()));
  }

  /** Returns the attributes of each device of each slice, by the device's name. */
  private static Map<String, JsonNode> devices(FakeHost fake) {
    Map<String, JsonNode> devices = new LinkedHashMap<>();
    for (JsonNode slice : parse(node(fake).resourceSlices("n1", 1)).findValues("devices")) {
      for (JsonNode device : slice) {
        assertThat(devices.put(device.get("name").asText(), device.get("attributes"))).isNull();
      }
    }
    return devices;
  }

  private static List<String> values(FakeHost fake, String attribute) {
    return devices(fake).values().stream()
        .map(all -> all.has(attribute) ? all.get(attribute).elements().next().asText() : "-")
        .toList();
  }

  @Test
  void aHungAdapterOffersNoPortThatItWouldNotOfferOtherwise() {
    for (HostPreset preset : List.of(HostPreset.SWITCHDEV, HostPreset.CONNECTX8)) {
      try (FakeHost fake = FakeHost.of(preset)) {
        Set<String> sound = devices(fake).keySet();
        fake.host().deviceNames().stream()
            .filter(name -> !name.equals("mlx5_1"))
            .forEach(name -> fake.device(name).hang());
        Deadline deadline = Deadline.of(Duration.ofMillis(200), task -> new Thread(task).start());
        Inventory hung = fake.host().toBuilder().deadline(deadline).build().inventory();
        assertThat(hung.ports().size()).isGreaterThan(sound.size());
        JsonNode slices = parse(KubernetesNode.of(hung).resourceSlices("n1", 1));
        assertThat(sound)
            .containsAtLeastElementsIn(slices.findValue("devices").findValuesAsText("name"));

        fake.device("mlx5_1").hang();
        KubernetesNode none =
            KubernetesNode.of(fake.host().toBuilder().deadline(deadline).build().inventory());
        assertThrows(RdmaException.class, () -> none.resourceSlices("n1", 1));
      }
    }
  }

  @Test
  void labelsOutlastAFileOnWhichNoneRests() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      var sound = node(fake).labels();
      fake.fail("/sys/class/infiniband/mlx5_4/ports/1/lid", Fault.PERMISSION_DENIED);
      fake.fail("/sys/class/infiniband/mlx5_bond_0/ports/1/gids/9", Fault.PERMISSION_DENIED);
      assertThat(fake.host().inventory().problems()).hasSize(2);
      assertThat(node(fake).labels()).isEqualTo(sound);
      fake.fail("/sys/class/infiniband/mlx5_4/ports/1/gids/0", Fault.PERMISSION_DENIED);
      assertThat(node(fake).labels()).doesNotContainKey("rdmamap.io/usable-rails");
    }
  }

  @Test
  void labelsFollowFaultsAndLeaveOutWhatWasNotRead() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      fake.port("mlx5_1", 1).linkDown();
      fake.port("mlx5_2", 1).rate("200 Gb/sec (4X HDR)");
      fake.device("mlx5_3").firmwareVersion("1.0");
      assertThat(node(fake).labels())
          .containsAtLeast(
              "rdmamap.io/rails", "8",
              "rdmamap.io/usable-rails", "7",
              "rdmamap.io/rate-gbps", "200",
              "rdmamap.io/firmware", "mixed");
      fake.fail("/sys/class/infiniband/mlx5_4/ports", Fault.PERMISSION_DENIED);
      assertThat(node(fake).labels()).containsExactly("rdmamap.io/present", "true");
    }
  }

  @Test
  void namesSurviveRenamesAndTheLossOfOtherDevices() {
    try (FakeHost fake = FakeHost.of(HostPreset.SRIOV_HOST)) {
      Set<String> before = devices(fake).keySet();
      assertThat(before).hasSize(6);
      fake.device("mlx5_5").rename("sf");
      fake.device("mlx5_0").rename("mlx5_5");
      assertThat(devices(fake).keySet()).containsExactlyElementsIn(before).inOrder();
      fake.device("mlx5_2").unplug();
      assertThat(before).containsAtLeastElementsIn(devices(fake).keySet());
    }
  }

  @Test
  void namesThatLookAlikeStayApartAndTextStaysText() throws IOException {
    try (FakeHost fake =
        FakeHost.builder()
            .device(RXE, "a_b", d -> d.firmwareVersion("1.10"))
            .device(RXE, "a-b", d -> d.firmwareVersion("no: \"x\" #\n- y"))
            .device(RXE, "A_b", d -> d.firmwareVersion("é".repeat(40)))
            .device(RXE, "_".repeat(60), d -> d.firmwareVersion("null"))
            .build()) {
      assertThat(devices(fake)).hasSize(4);
      devices(fake).keySet().forEach(name -> assertThat(name).matches("[a-z][-a-z0-9]{0,61}[0-9]"));
      assertThat(values(fake, "firmware")).containsAtLeast("1.10", "null");
      assertThat(values(fake, "firmware")).doesNotContain("é".repeat(40));
      KubernetesDocument slices = node(fake).resourceSlices("true", 1);
      assertThat(new YAMLMapper().readTree(slices.toYaml()).toString())
          .isEqualTo(parse(slices).toString());
    }
  }

  @Test
  void aSliceTellsRailsFromStorageAndUsableFromDown() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      fake.port("mlx5_1", 1).linkDown();
      List<String> names = values(fake, "rdmaDevice");
      assertThat(values(fake, "rail").indexOf("false")).isEqualTo(names.indexOf("mlx5_bond_0"));
      assertThat(values(fake, "usable").indexOf("false")).isEqualTo(names.indexOf("mlx5_1"));
      assertThat(values(fake, "rateMbps").get(names.indexOf("mlx5_1"))).isEqualTo("-");
      assertThat(values(fake, "rateMbps").get(names.indexOf("mlx5_0"))).isEqualTo("400000");
      assertThat(values(fake, "resource.kubernetes.io/pcieRoot").get(names.indexOf("mlx5_4")))
          .isEqualTo(fake.host().gpus().get(4).hostBridge().orElseThrow());
    }
  }

  @Test
  void offersNothingThatCarriesNoJob() {
    for (HostPreset preset : HostPreset.values()) {
      try (FakeHost fake = FakeHost.of(preset)) {
        assertThat(values(fake, "role"))
            .containsNoneOf("REPRESENTOR", "UPLINK", "PLANE", "INTERNAL");
        assertThat(values(fake, "usable")).contains("true");
        assertThat(node(fake).cdiSpec().toJson()).doesNotContain("issm");
      }
    }
  }

  @Test
  void manyFunctionsSplitIntoSlicesOfOnePool() {
    FakeHost.Builder host = FakeHost.builder().mlx5Roce("mlx5_0", "eth0").containerView();
    for (int i = 1; i <= 128; i++) {
      host.device(MLX5_VF, "mlx5_" + i, d -> d.parent("mlx5_0").gidSlots(4));
    }
    try (FakeHost fake = host.build()) {
      JsonNode list = parse(node(fake).resourceSlices("n".repeat(253), 7));
      assertThat(list.findValues("devices").stream().map(JsonNode::size)).containsExactly(128, 1);
      assertThat(list.findValuesAsText("resourceSliceCount")).containsExactly("2", "2");
      assertThat(list.at("/items/1/metadata/name").asText()).matches("n+-[0-9a-f]{10}-rdma-1");
      assertThat(values(fake, "rail")).doesNotContain("false");
    }
  }

  @Test
  void aHostWithoutRdmaHasAnEmptySliceAndNoSpec() {
    try (FakeHost fake = FakeHost.builder().build()) {
      assertThat(node(fake).labels()).containsEntry("rdmamap.io/present", "false");
      assertThat(parse(node(fake).resourceSlices("n1", 1)).get("items")).hasSize(1);
      assertThrows(RdmaException.class, node(fake)::cdiSpec);
    }
  }
}
