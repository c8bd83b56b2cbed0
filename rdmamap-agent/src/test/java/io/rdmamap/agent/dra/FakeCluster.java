package io.rdmamap.agent.dra;

import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.device.RdmaException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;

/** A cluster of one node and one namespace. bin/kubernetes-tests has the real API server. */
final class FakeCluster implements Cluster {
  static final String NODE = "n1";

  final Map<String, ObjectNode> slices = new ConcurrentSkipListMap<>();
  final Map<String, ObjectNode> claims = new ConcurrentHashMap<>();
  final Map<String, ObjectNode> pods = new ConcurrentHashMap<>();

  /** Has a permit for each slice that was written. */
  final Semaphore writes = new Semaphore(0);

  volatile boolean away;
  volatile Runnable watcher = () -> {};

  private static ObjectNode named(String name) {
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    object.putObject("metadata").put("name", name).put("uid", "uid-" + name);
    return object;
  }

  /** Adds a claim that has another driver's GPU, and a request for each of these devices. */
  Claim.Id allocate(String name, String... devices) {
    ObjectNode claim = named(name);
    var results = claim.withArray("/status/allocation/devices/results");
    results.addObject().put("driver", "gpu.example.com").put("pool", "p").put("device", "gpu-0");
    for (int i = 0; i < devices.length; i++) {
      ObjectNode result = results.addObject().put("request", "nic" + i + "/first-choice");
      result.put("driver", "rdmamap.io").put("pool", NODE).put("device", devices[i]);
    }
    claims.put(name, claim);
    return new Claim.Id("jobs", name, "uid-" + name);
  }

  /** Adds a pod. Each container is given as the claims that it uses, with spaces between. */
  void schedule(String name, boolean hostNetwork, String... containers) {
    ObjectNode pod = named(name);
    pod.withObject("/spec").put("hostNetwork", hostNetwork);
    for (String uses : containers) {
      var entries = pod.withArray("/spec/containers").addObject().withArray("/resources/claims");
      for (String claim : uses.split(" ", -1)) {
        entries.addObject().put("name", "my-" + claim);
        if (!pod.findValuesAsText("resourceClaimName").contains(claim)) {
          ObjectNode status = pod.withArray("/status/resourceClaimStatuses").addObject();
          status.put("name", "my-" + claim).put("resourceClaimName", claim);
          ObjectNode user = claims.get(claim).withArray("/status/reservedFor").addObject();
          user.put("resource", "pods").put("name", name);
        }
      }
    }
    pods.put(name, pod);
  }

  /** Returns the kernel's names of the devices that the slices offer. */
  List<String> offered() {
    return slices.values().stream()
        .flatMap(slice -> slice.findValues("rdmaDevice").stream())
        .map(attribute -> attribute.get("string").asText())
        .toList();
  }

  private void answer() {
    if (away) {
      throw new RdmaException("the API server is away");
    }
  }

  @Override
  public Optional<JsonNode> node(String name) {
    return name.equals(NODE) ? Optional.of(named(NODE)) : Optional.empty();
  }

  @Override
  public Optional<JsonNode> pod(String namespace, String name) {
    return Optional.ofNullable(pods.get(name));
  }

  @Override
  public Optional<JsonNode> claim(String namespace, String name) {
    answer();
    return Optional.ofNullable(namespace.equals("jobs") ? claims.get(name) : null);
  }

  @Override
  public List<JsonNode> slices(String node) {
    answer();
    return List.copyOf(slices.values());
  }

  @Override
  public void watchSlices(String node, Runnable changed) {
    watcher = changed;
  }

  @Override
  public void writeSlice(JsonNode slice) {
    ObjectNode copy = slice.deepCopy();
    String name = slice.at("/metadata/name").asText();
    assertThat(slice.get("metadata").has("resourceVersion")).isEqualTo(slices.containsKey(name));
    copy.withObject("/metadata").put("resourceVersion", "1");
    if (copy.at("/spec/devices").isEmpty()) {
      copy.withObject("/spec").remove("devices");
    }
    slices.put(name, copy);
    writes.release();
  }

  @Override
  public void deleteSlice(String name) {
    slices.remove(name);
  }

  @Override
  public void close() {}
}
