package io.rdmamap.kubernetes;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.health.HealthReport;
import io.rdmamap.placement.Rails;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A host's RDMA devices in the terms of Kubernetes. It reads nothing and talks to no server.
 *
 * <pre>{@code
 * KubernetesNode node =
 *     KubernetesNode.of(host.inventory()).withHealth(HealthPolicy.standard().examine(host));
 * Files.writeString(Path.of("/var/run/cdi/rdmamap.yaml"), node.cdiSpec().toYaml());
 * }</pre>
 *
 * <p>A device is named by its place on the bus, as {@code pci-0000-3b-00-0}, so the name survives a
 * reboot or a rename. One that is not on PCI is named by its own name and a hash of it. Text that
 * Kubernetes would reject is shortened, and ends in a hash too. Representors, planes, uplinks and
 * internal ports are not offered, nor is a device that hangs or whose place could not be read.
 * Immutable.
 */
public final class KubernetesNode {
  private final Inventory inventory;
  private final DeviceFilter filter;
  private final @Nullable HealthReport health;
  private final ImmutableMap<PortId, Guid> leaves;

  private KubernetesNode(
      Inventory inventory,
      DeviceFilter filter,
      @Nullable HealthReport health,
      Map<PortId, Guid> leaves) {
    this.inventory = requireNonNull(inventory);
    this.filter = requireNonNull(filter);
    this.health = health;
    this.leaves = ImmutableMap.copyOf(leaves);
  }

  /** Returns the node that has these devices. */
  public static KubernetesNode of(Inventory inventory) {
    return of(inventory, DeviceFilter.all());
  }

  /** Returns the node with only the ports that a filter keeps, as {@link Rails#of} takes it. */
  public static KubernetesNode of(Inventory inventory, DeviceFilter filter) {
    return new KubernetesNode(inventory, filter, null, Map.of());
  }

  /** Returns this node with a verdict, for the label and the attribute {@code health}. */
  public KubernetesNode withHealth(HealthReport report) {
    return new KubernetesNode(inventory, filter, requireNonNull(report), leaves);
  }

  /** Returns this node with the node GUID of the switch that each port is cabled to. */
  public KubernetesNode withLeafSwitches(Map<PortId, Guid> switches) {
    return new KubernetesNode(inventory, filter, health, switches);
  }

  /**
   * Returns labels under {@code rdmamap.io/} that describe the rails. One that rests on something
   * unread is left out, so remove those that are no longer here.
   */
  public ImmutableSortedMap<String, String> labels() {
    return Labels.of(inventory, filter, rails(), health, leaves);
  }

  /**
   * Returns a Container Device Interface spec of the kind {@code rdmamap.io/rdma}, with each device
   * and {@code all}. It never has an issm node. Nodes are numbered anew at each boot, so write it
   * to {@code /var/run/cdi}.
   *
   * @throws io.rdmamap.device.RdmaException if there is no device, since such a spec is invalid
   */
  public KubernetesDocument cdiSpec() {
    return CdiSpec.of(Offer.of(inventory, filter));
  }

  /**
   * Returns a {@code List} of {@code resource.k8s.io/v1} ResourceSlices of the driver {@code
   * rdmamap.io}, with a device for each port and up to 128 in a slice.
   *
   * @param generation the pool's: raise it with each change, so that slices left over are ignored
   * @throws IllegalArgumentException if the name cannot be a node's
   */
  public KubernetesDocument resourceSlices(String nodeName, long generation) {
    return new ResourceSlices(inventory, Offer.of(inventory, filter), rails(), health)
        .list(nodeName, generation);
  }

  private Rails rails() {
    return Rails.of(inventory.devices(), filter);
  }
}
