package io.rdmamap.agent.dra;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.net.UrlEscapers;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.rdmamap.device.RdmaException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The real cluster, through the fabric8 client. */
final class ApiServer implements Cluster {
  private static final String RESOURCES = "/apis/resource.k8s.io/v1";
  private static final String SLICES = RESOURCES + "/resourceslices";
  private static final JsonMapper JSON = new JsonMapper();

  private final KubernetesClient client;
  private final Consumer<String> log;

  /** Uses {@code $KUBECONFIG}, {@code ~/.kube/config} or the pod's service account. */
  ApiServer(Consumer<String> log) {
    this.log = log;
    Config config = setUp(() -> Config.autoConfigure(null));
    if (config.getCurrentContext() == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
      throw new RdmaException("no cluster is named: run the driver in a pod, or set KUBECONFIG");
    }
    // The kubelet and the publisher both try again, and the kubelet waits only 45 seconds.
    config.setRequestRetryBackoffLimit(1);
    client = setUp(() -> new KubernetesClientBuilder().withConfig(config).build());
  }

  /** The client lets its parsers' exceptions through, and they quote the file, tokens and all. */
  private static <T> T setUp(Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException e) {
      throw new RdmaException(
          "cannot use the kubeconfig or the service account: "
              + cause(e).lines().findFirst().orElse(""));
    }
  }

  @Override
  public Optional<JsonNode> node(String name) {
    return get("/api/v1/nodes/" + segment(name));
  }

  @Override
  public Optional<JsonNode> pod(String namespace, String name) {
    return get("/api/v1/namespaces/" + segment(namespace) + "/pods/" + segment(name));
  }

  @Override
  public Optional<JsonNode> claim(String namespace, String name) {
    return get(
        RESOURCES + "/namespaces/" + segment(namespace) + "/resourceclaims/" + segment(name));
  }

  @Override
  public List<JsonNode> slices(String node) {
    String selector = "spec.driver=" + Claim.DRIVER + ",spec.nodeName=" + node;
    return get(SLICES + "?fieldSelector=" + UrlEscapers.urlFormParameterEscaper().escape(selector))
        .map(list -> ImmutableList.copyOf(list.path("items")))
        .orElseThrow(
            () ->
                new RdmaException(
                    "the API server has no resource.k8s.io/v1, which came with Kubernetes 1.34"));
  }

  @Override
  public void watchSlices(String node, Runnable changed) {
    ResourceDefinitionContext slices =
        new ResourceDefinitionContext.Builder()
            .withGroup("resource.k8s.io")
            .withVersion("v1")
            .withKind("ResourceSlice")
            .withPlural("resourceslices")
            .withNamespaced(false)
            .build();
    var unused =
        client
            .genericKubernetesResources(slices)
            .withFields(Map.of("spec.driver", Claim.DRIVER, "spec.nodeName", node))
            .runnableInformer(0)
            .exceptionHandler(
                (started, failure) -> {
                  log.accept("cannot watch the slices, and tries again: " + cause(failure));
                  return true;
                })
            .addEventHandler(new AnyEvent(changed))
            .start();
  }

  private record AnyEvent(Runnable changed)
      implements ResourceEventHandler<GenericKubernetesResource> {
    @Override
    public void onAdd(GenericKubernetesResource slice) {
      changed.run();
    }

    @Override
    public void onUpdate(GenericKubernetesResource before, GenericKubernetesResource after) {
      changed.run();
    }

    @Override
    public void onDelete(GenericKubernetesResource slice, boolean stateUnknown) {
      changed.run();
    }
  }

  @Override
  public void writeSlice(JsonNode slice) {
    JsonNode metadata = slice.path("metadata");
    if (metadata.has("resourceVersion")) {
      send("PUT", SLICES + "/" + segment(metadata.path("name").asText()), slice.toString());
    } else {
      send("POST", SLICES, slice.toString());
    }
  }

  @Override
  public void deleteSlice(String name) {
    send("DELETE", SLICES + "/" + segment(name), null);
  }

  private Optional<JsonNode> get(String path) {
    return send("GET", path, null);
  }

  /** Returns nothing if what should be read or deleted is not there. */
  private Optional<JsonNode> send(String method, String path, @Nullable String body) {
    try {
      return Optional.of(JSON.readTree(client.raw(path, method, body)));
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND && body == null) {
        return Optional.empty();
      }
      throw failed(method, path, cause(e));
    } catch (JsonProcessingException e) {
      throw failed(method, path, "its answer is not JSON");
    }
  }

  private RdmaException failed(String method, String path, String why) {
    return new RdmaException(
        "%s %s failed at the API server %s: %s"
            .formatted(method, path, client.getMasterUrl(), why));
  }

  private static String cause(Throwable failure) {
    if (failure instanceof KubernetesClientException refusal && refusal.getStatus() != null) {
      return refusal.getStatus().getMessage();
    }
    return Throwables.getCausalChain(failure).stream()
        .filter(each -> each.getMessage() != null)
        .reduce(failure, (outer, inner) -> inner)
        .toString();
  }

  private static String segment(String name) {
    return UrlEscapers.urlPathSegmentEscaper().escape(name);
  }

  @Override
  public void close() {
    client.close();
  }
}
