package io.rdmamap.agent.dra;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.RdmaException;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.watch.HealthMonitor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class PublisherTest {
  private final FakeCluster cluster = new FakeCluster();
  private final List<String> log = new ArrayList<>();
  private final Publisher publisher = new Publisher(FakeCluster.NODE, cluster, log::add);

  private ObjectNode slice() {
    return Iterables.getOnlyElement(cluster.slices.values());
  }

  @Test
  void aSoundHostWithholdsNothing() {
    for (HostPreset preset : HostPreset.values()) {
      try (Node node = new Node(preset)) {
        if (preset != HostPreset.POD) {
          assertWithMessage("%s", preset).that(node.look().withheld()).isEmpty();
        }
      }
    }
  }

  @Test
  void aPortHasTheAttributesThatGpuDriversHave() {
    try (Node node = new Node(HostPreset.GPU_NODE)) {
      publisher.publish(node.look());
      JsonNode port = slice().findValues("attributes").get(cluster.offered().indexOf("mlx5_4"));
      PciFunction gpu = node.fake.host().gpus().get(4);
      assertThat(port.at("/resource.kubernetes.io~1pcieRoot/string").asText())
          .isEqualTo(gpu.hostBridge().orElseThrow());
      assertThat(port.at("/resource.kubernetes.io~1numaNode/int").asInt()).isEqualTo(1);
      assertThat(port.at("/resource.kubernetes.io~1pciBusID/string").asText())
          .isEqualTo(
              node.fake
                  .host()
                  .device("mlx5_4")
                  .orElseThrow()
                  .pciAddress()
                  .orElseThrow()
                  .toString());
      assertThat(slice().at("/metadata/ownerReferences/0/uid").asText()).isEqualTo("uid-n1");
    }
  }

  @Test
  void writesOnlyWhatTheServerLacks() {
    try (Node node = new Node(HostPreset.ROCE_SERVER)) {
      publisher.publish(node.look());
      publisher.publish(node.look());
      assertThat(cluster.writes.drainPermits()).isEqualTo(1);

      cluster.slices.clear();
      publisher.publish(node.look());
      assertThat(cluster.offered()).containsExactly("mlx5_0", "mlx5_1");

      ObjectNode stray = slice().deepCopy();
      stray.withObject("/metadata").put("name", "stray");
      stray.withObject("/spec/pool").put("generation", 7);
      cluster.slices.put("stray", stray);
      publisher.publish(node.look());
      assertThat(slice().at("/spec/pool/generation").asInt()).isEqualTo(8);
    }
  }

  @Test
  void aDeadRailGoesAtOnceAndReturnsAfterAQuietMinute() {
    try (Node node = new Node(HostPreset.GPU_NODE)) {
      node.fake.port("mlx5_1", 1).linkDown();
      node.fake.device("mlx5_2").unplug();
      node.fake.port("mlx5_3", 1).noSubnetManager();
      publisher.publish(node.look());
      assertThat(cluster.offered())
          .containsExactly("mlx5_0", "mlx5_4", "mlx5_5", "mlx5_6", "mlx5_7", "mlx5_bond_0");
      assertThat(log.get(0)).contains("does not offer " + node.name("mlx5_1"));

      node.fake.port("mlx5_1", 1).linkUp();
      publisher.publish(node.look());
      assertThat(cluster.offered()).doesNotContain("mlx5_1");
      node.fake.advance(Duration.ofSeconds(70));
      publisher.publish(node.look());
      assertThat(cluster.offered()).contains("mlx5_1");
    }
  }

  @Test
  void aDeadPortLeavesTheOtherPortOfItsDevice() {
    try (Node node = new Node(FakeHost.builder().device(DeviceProfile.MLX4, "mlx4_0"))) {
      node.fake.port("mlx4_0", 2).linkDown();
      publisher.publish(node.look());
      assertThat(slice().at("/spec/devices").findValuesAsText("name"))
          .containsExactly(node.name("mlx4_0"));
    }
  }

  @Test
  @Tag("slow")
  void aHungAdapterCostsOnlyItsOwnPort() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      assertThat(fake.host().devices()).hasSize(9); // Loads the classes, outside the deadline.
      fake.device("mlx5_2").hang();
      RdmaHost host = fake.host().withDeadline(Duration.ofSeconds(5));
      try (HealthMonitor monitor = HealthMonitor.builder(host).start(fake.scheduler())) {
        publisher.publish(new Supply(host, monitor.status()));
      }
      assertThat(cluster.offered()).hasSize(8);
      assertThat(cluster.offered()).doesNotContain("mlx5_2");
    }
  }

  @Test
  void aHostThatCannotBeReadOffersNothing() {
    try (Node node = new Node(HostPreset.ROCE_SERVER)) {
      publisher.publish(node.look());
      node.fake.fail("/sys/class/infiniband", Fault.PERMISSION_DENIED);
      publisher.publish(node.look());
      publisher.publish(node.look());
      assertThat(cluster.offered()).isEmpty();
      assertThat(slice().at("/spec/pool/generation").asInt()).isEqualTo(2);
    }
  }

  @Test
  void nothingIsOfferedWithoutVerbs() {
    try (Node node =
        new Node(
            FakeHost.builder().preset(HostPreset.LAPTOP).remove("/sys/class/infiniband_verbs"))) {
      assertThat(node.look().withheld().get(node.name("rxe0"))).contains("uverbs");
    }
  }

  @Test
  void namesANodeThatTheClusterLacks() {
    try (Node node = new Node(HostPreset.LAPTOP)) {
      Publisher misnamed = new Publisher("n2", cluster, log::add);
      assertThat(assertThrows(RdmaException.class, () -> misnamed.publish(node.look())))
          .hasMessageThat()
          .isEqualTo("the cluster has no node named n2");
    }
  }
}
