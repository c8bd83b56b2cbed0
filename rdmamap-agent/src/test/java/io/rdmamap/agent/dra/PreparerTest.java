package io.rdmamap.agent.dra;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.collect.Streams;
import io.rdmamap.device.RdmaException;
import io.rdmamap.testkit.HostPreset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreparerTest {
  private final FakeCluster cluster = new FakeCluster();
  private final Node node = new Node(HostPreset.GPU_NODE);
  @TempDir Path cdi;

  @AfterEach
  void closeNode() {
    node.close();
  }

  /** A new one each time, as after a restart. */
  private Preparer preparer(Node on) {
    return new Preparer(FakeCluster.NODE, cluster, on::look, new CdiFolder(cdi), line -> {});
  }

  private Claim.Id claim(String name, String... devices) {
    return cluster.allocate(name, List.of(devices).stream().map(node::name).toArray(String[]::new));
  }

  private Path spec(Claim.Id claim) {
    return cdi.resolve("rdmamap.io-claim_" + claim.uid() + ".json");
  }

  /** Prepares a claim, and returns the variables and the paths of the nodes in its spec. */
  private List<String> gives(Node on, Claim.Id claim) throws IOException {
    preparer(on).prepare(claim);
    JsonNode edits =
        new JsonMapper().readTree(spec(claim).toFile()).at("/devices/0/containerEdits");
    return Streams.concat(Streams.stream(edits.get("env")), edits.findValues("path").stream())
        .map(JsonNode::asText)
        .toList();
  }

  private List<String> gives(Claim.Id claim) throws IOException {
    return gives(node, claim);
  }

  private String refusal(Claim.Id claim) {
    return assertThrows(RdmaException.class, () -> preparer(node).prepare(claim)).getMessage();
  }

  @Test
  void aClaimGivesItsVerbsNodesAndNoOther() throws IOException {
    Claim.Id claim = claim("a", "mlx5_5", "mlx5_2");
    cluster.schedule("pod", false, "a");
    assertThat(gives(claim))
        .containsAtLeast("NCCL_IB_HCA==mlx5_2:1,mlx5_5:1", "UCX_NET_DEVICES=mlx5_2:1,mlx5_5:1");
    assertThat(gives(claim).stream().filter(each -> each.startsWith("/")))
        .containsExactly(
            "/dev/infiniband/uverbs2", "/dev/infiniband/uverbs5", "/dev/infiniband/rdma_cm");
    assertThat(preparer(node).prepare(claim))
        .containsExactly(
            new Claim.Device("nic0", "n1", node.name("mlx5_5")),
            new Claim.Device("nic1", "n1", node.name("mlx5_2")));
  }

  @Test
  void aVirtualFunctionIsGivenWithoutItsParent() throws IOException {
    try (Node sriov = new Node(HostPreset.SRIOV_HOST)) {
      List<String> given = gives(sriov, cluster.allocate("a", sriov.name("mlx5_3")));
      assertThat(given).containsAtLeast("NCCL_IB_HCA==mlx5_3:1", "/dev/infiniband/uverbs3");
      assertThat(given).doesNotContain("/dev/infiniband/uverbs0");
    }
  }

  @Test
  void claimsThatMeetInAContainerNameAllItsPortsButKeepTheirNodes() throws IOException {
    Claim.Id a = claim("a", "mlx5_0");
    Claim.Id b = claim("b", "mlx5_1");
    Claim.Id c = claim("c", "mlx5_2");
    Claim.Id apart = claim("apart", "mlx5_3");
    claim("gpu");
    cluster.schedule("pod", false, "a b gpu", "b c", "apart gpu");
    cluster.schedule("other", false, "gpu");
    for (Claim.Id claim : List.of(a, b, c)) {
      assertThat(gives(claim)).contains("NCCL_IB_HCA==mlx5_0:1,mlx5_1:1,mlx5_2:1");
    }
    assertThat(gives(a)).doesNotContain("/dev/infiniband/uverbs1");
    assertThat(gives(apart)).contains("NCCL_IB_HCA==mlx5_3:1");
  }

  @Test
  void aSharedClaimIsServedOnlyAlone() throws IOException {
    Claim.Id shared = claim("shared", "mlx5_0");
    Claim.Id own = claim("own", "mlx5_1");
    cluster.schedule("first", false, "shared");
    cluster.schedule("second", false, "shared");
    assertThat(gives(shared)).contains("NCCL_IB_HCA==mlx5_0:1");
    cluster.schedule("third", false, "shared own");
    assertThat(refusal(own)).startsWith("the pod third uses the claim shared together with");
  }

  @Test
  void roceNeedsTheHostsNetwork() throws IOException {
    Claim.Id claim = claim("a", "mlx5_bond_0");
    cluster.schedule("inside", true, "a");
    assertThat(gives(claim).toString()).contains("NCCL_IB_GID_INDEX=");
    cluster.schedule("apart", false, "a");
    assertThat(refusal(claim)).containsMatch("the pod apart .* hostNetwork: true");
  }

  @Test
  void aRailThatDiedSinceIsRefusedAndARunningPodKeepsItsSpec() throws IOException {
    Claim.Id running = claim("running", "mlx5_1");
    Claim.Id late = claim("late", "mlx5_0", "mlx5_2");
    Claim.Id gone = claim("gone", "mlx5_3");
    assertThat(gives(running)).isNotEmpty();
    node.fake.port("mlx5_1", 1).linkDown();
    node.fake.port("mlx5_2", 1).linkDown();
    node.fake.device("mlx5_3").unplug();
    assertThat(refusal(late)).contains("mlx5_2/1");
    assertThat(refusal(gone)).contains("is not on this node now");
    assertThat(refusal(running)).contains("mlx5_1/1");
    assertThat(cdi.toFile().list())
        .asList()
        .containsExactly(spec(running).getFileName().toString());
  }

  @Test
  void aRenamedDeviceIsFoundByItsSlot() throws IOException {
    Claim.Id claim = claim("a", "mlx5_1");
    node.fake.device("mlx5_1").rename("rail1");
    assertThat(gives(claim)).contains("NCCL_IB_HCA==rail1:1");
  }

  @Test
  void refusesAClaimThatIsNotWhatTheKubeletMeans() {
    Claim.Id claim = claim("a", "mlx5_0");
    assertThat(refusal(new Claim.Id("jobs", "b", "uid-b"))).isEqualTo("there is no claim jobs/b");
    assertThat(refusal(new Claim.Id("jobs", "a", "older"))).contains("another has its name now");
    assertThat(refusal(claim("gpu"))).contains("no device of rdmamap.io");
    var devices = cluster.claims.get("a").withObject("/status/allocation/devices");
    devices.withObject("/results/1").put("pool", "n2");
    assertThat(refusal(claim)).contains("in the pool n2");
    devices.withArray("/config").addObject().putObject("opaque").put("driver", "rdmamap.io");
    assertThat(refusal(claim)).contains("takes no parameters");
    assertThat(cdi.toFile().list()).isEmpty();
  }

  @Test
  void unpreparingNeedsNoServerAndCanBeRepeated() {
    Claim.Id claim = claim("a", "mlx5_0");
    preparer(node).prepare(claim);
    assertThat(Files.exists(spec(claim))).isTrue();
    cluster.away = true;
    preparer(node).unprepare(claim);
    preparer(node).unprepare(claim);
    assertThat(cdi.toFile().list()).isEmpty();
  }
}
