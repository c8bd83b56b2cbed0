package io.rdmamap.examples;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.RdmaException;
import io.rdmamap.kubernetes.KubernetesNode;
import io.rdmamap.watch.HealthMonitor;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Keeps a node's labels and ResourceSlices up to date. It takes the node's name. */
public final class NodeAgent {
  private NodeAgent() {}

  public static void main(String[] args) throws InterruptedException {
    String name = args[0];
    Deadline deadline = Deadline.of(Duration.ofSeconds(20), Executors.newCachedThreadPool());
    RdmaHost host = RdmaDevices.host().toBuilder().deadline(deadline).build();
    Semaphore updates = new Semaphore(0);
    try (KubernetesClient client = new KubernetesClientBuilder().build();
        HealthMonitor monitor =
            HealthMonitor.builder(host)
                .onUpdate(status -> updates.release())
                .start(Executors.newScheduledThreadPool(3))) {
      String published = "";
      // The API server may be slow, so this thread talks to it, and not the monitor's.
      while (true) {
        updates.acquire();
        updates.drainPermits();
        try {
          HealthMonitor.Status now = monitor.status();
          var node = KubernetesNode.of(now.rails()).withHealth(now.report());
          publishLabels(client, name, node.labels());
          String slices = node.resourceSlices(name, 0).toJson();
          if (!slices.equals(published)) {
            publishSlices(client, name, node);
            published = slices;
          }
        } catch (RdmaException | KubernetesClientException e) {
          System.err.println("will try again: " + e.getMessage());
          SECONDS.sleep(10);
          updates.release();
        }
      }
    }
  }

  private static void publishLabels(KubernetesClient client, String name, Map<String, String> now) {
    client
        .nodes()
        .withName(name)
        .edit(
            (Node node) -> {
              Map<String, String> labels = node.getMetadata().getLabels();
              labels.keySet().removeIf(key -> key.startsWith("rdmamap.io/"));
              labels.putAll(now);
              return node;
            });
  }

  private static void publishSlices(KubernetesClient client, String name, KubernetesNode node) {
    var ours =
        client
            .resources(ResourceSlice.class)
            .withFields(Map.of("spec.driver", "rdmamap.io", "spec.nodeName", name));
    long generation =
        1 + ours.list().getItems().stream().mapToLong(NodeAgent::generation).max().orElse(0);
    byte[] json = node.resourceSlices(name, generation).toJson().getBytes(StandardCharsets.UTF_8);
    client.load(new ByteArrayInputStream(json)).forceConflicts().serverSideApply();
    for (ResourceSlice slice : ours.list().getItems()) {
      if (generation(slice) < generation) {
        client.resource(slice).delete();
      }
    }
  }

  private static long generation(ResourceSlice slice) {
    return slice.getSpec().getPool().getGeneration();
  }
}
