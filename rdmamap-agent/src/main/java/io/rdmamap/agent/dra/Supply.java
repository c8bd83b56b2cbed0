package io.rdmamap.agent.dra;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.rdmamap.RdmaHost;
import io.rdmamap.RdmaSettings;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Severity;
import io.rdmamap.health.Verdict;
import io.rdmamap.job.Share;
import io.rdmamap.kubernetes.KubernetesNode;
import io.rdmamap.placement.Endpoints;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import io.rdmamap.watch.HealthMonitor;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * What a node can give to pods at one moment. The slices and the answers to the kubelet both come
 * from {@link #share}, so a port is offered exactly when a claim on it could be prepared.
 */
final class Supply {
  private static final JsonMapper JSON = new JsonMapper();
  private static final Inventory NO_DEVICES = Inventory.of(List.of(), List.of());

  private final HealthMonitor.Status status;
  private final KubernetesNode node;
  private final ImmutableMap<String, PortId> ports;
  private final Supplier<Endpoints> endpoints;
  private final Supplier<Optional<NamespaceMode>> mode;

  /** What the status lacks is read when a share needs it, so that a failure withholds the port. */
  Supply(RdmaHost host, HealthMonitor.Status status) {
    this.status = status;
    this.node = KubernetesNode.of(status.rails()).withHealth(status.report());
    this.ports = node.ports();
    this.endpoints = Suppliers.memoize(() -> host.endpoints(status.rails().inventory()));
    this.mode = Suppliers.memoize(() -> RdmaSettings.read(host, NO_DEVICES).namespaceMode());
  }

  void requireSharedNamespaces() {
    if (mode.get().equals(Optional.of(NamespaceMode.EXCLUSIVE))) {
      throw new RdmaException(
          "the kernel keeps each RDMA device in one network namespace, and this driver moves none"
              + " into a pod; set the shared mode with 'rdma system set netns shared'");
    }
  }

  /**
   * Returns the share of some devices, which are named as in the slices.
   *
   * @throws RdmaException if a pod must not have one of them, with the cause
   */
  Share share(Collection<String> devices) {
    requireSharedNamespaces();
    List<PortId> given = devices.stream().map(this::port).toList();
    Share share = Share.ofPorts(given, status.rails(), endpoints.get());
    given.forEach(this::requireSound);
    return share;
  }

  private PortId port(String device) {
    PortId port = ports.get(device);
    if (port == null) {
      throw new RdmaException(
          device + " is not on this node now: its adapter is gone, hangs or cannot be read");
    }
    return port;
  }

  /**
   * The monitor holds a fault for its quiet time, so a link that comes and goes stays away. A fault
   * of the device's other port does not count.
   */
  private void requireSound(PortId port) {
    HealthReport report =
        HealthReport.of(
            status.report().reasons().stream()
                .filter(finding -> finding.portId().map(port::equals).orElse(true))
                .toList(),
            status.report().portIds());
    Verdict verdict = report.verdict(port.device());
    if (verdict == Verdict.FAILED || verdict == Verdict.UNKNOWN) {
      String why =
          report.findings().stream()
              .filter(
                  finding ->
                      finding
                          .device()
                          .map(port.device()::equals)
                          .orElse(finding.severity() == Severity.UNKNOWN))
              .map(Finding::message)
              .findFirst()
              .orElse("it was not judged");
      throw new RdmaException(port + " is " + verdict + ": " + why);
    }
    if (status.rails().inventory().device(port.device()).stream()
        .flatMap(device -> device.charDevices().stream())
        .noneMatch(node -> node.kind() == CharDevice.Kind.UVERBS)) {
      throw new RdmaException(port.device() + " has no uverbs device: is ib_uverbs loaded?");
    }
  }

  boolean isOnEthernet(PortId port) {
    return status
        .rails()
        .inventory()
        .port(port)
        .orElseThrow()
        .linkLayer()
        .equals(LinkLayer.ETHERNET);
  }

  /** Returns why each device that the slices leave out is left out. */
  Map<String, String> withheld() {
    Map<String, String> withheld = new TreeMap<>();
    for (String device : ports.keySet()) {
      try {
        var unused = share(List.of(device));
      } catch (RdmaException e) {
        withheld.put(device, e.getMessage());
      }
    }
    return withheld;
  }

  /**
   * Returns the slices without some devices. An attribute would not do to keep those from being
   * allocated, since a DeviceClass need not look at it.
   */
  List<JsonNode> slices(String nodeName, long generation, Collection<String> without) {
    // If nothing could be read, nothing may be allocated either.
    KubernetesNode known = ports.isEmpty() ? KubernetesNode.of(NO_DEVICES) : node;
    try {
      JsonNode slices =
          JSON.readTree(known.resourceSlices(nodeName, generation).toJson()).path("items");
      for (JsonNode slice : slices) {
        Iterables.removeIf(
            slice.at("/spec/devices"), device -> without.contains(device.path("name").asText()));
      }
      return ImmutableList.copyOf(slices);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
