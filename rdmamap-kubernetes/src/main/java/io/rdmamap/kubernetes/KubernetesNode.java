package io.rdmamap.kubernetes;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.HealthReport;
import io.rdmamap.placement.Rails;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A host's RDMA devices in the terms of Kubernetes. It reads nothing and talks to no server.
 *
 * <pre>{@code
 * Evidence evidence = policy.gather(host);
 * KubernetesNode node = KubernetesNode.of(policy.rails(evidence)).withHealth(policy.judge(evidence));
 * }</pre>
 *
 * <p>A device is named by its place on the bus, as {@code pci-0000-3b-00-0}, so the name survives a
 * reboot or a rename. One that is not on PCI is named by its own name and a hash of it. Text that
 * Kubernetes would reject is shortened, and ends in a hash too. Representors, planes, uplinks and
 * internal ports are not offered, nor is a device that hangs or whose place could not be read.
 * Immutable.
 */
public final class KubernetesNode {
  private final Rails rails;
  private final @Nullable HealthReport health;
  private final ImmutableMap<PortId, Guid> leaves;
  private final boolean umad;

  private KubernetesNode(
      Rails rails, @Nullable HealthReport health, Map<PortId, Guid> leaves, boolean umad) {
    this.rails = requireNonNull(rails);
    this.health = health;
    this.leaves = ImmutableMap.copyOf(leaves);
    this.umad = umad;
  }

  /** Returns the node that has these rails, and the other ports that were judged with them. */
  public static KubernetesNode of(Rails rails) {
    return new KubernetesNode(rails, null, Map.of(), false);
  }

  /** Returns the node that has these devices, of which nothing is declared. */
  public static KubernetesNode of(Inventory inventory) {
    return of(Rails.of(inventory));
  }

  /** Returns this node with a verdict, for the label and the attribute {@code health}. */
  public KubernetesNode withHealth(HealthReport report) {
    return new KubernetesNode(rails, requireNonNull(report), leaves, umad);
  }

  /** Returns this node with the node GUID of the switch that each port is cabled to. */
  public KubernetesNode withLeafSwitches(Map<PortId, Guid> switches) {
    return new KubernetesNode(rails, health, switches, umad);
  }

  /** Returns this node with umad in its CDI spec; see {@code ContainerDevices.withUmad}. */
  public KubernetesNode withUmad() {
    return new KubernetesNode(rails, health, leaves, true);
  }

  /**
   * Returns this node if its CDI spec and its slices would leave out no device for being unread.
   *
   * @throws RdmaException otherwise, with the cause
   */
  public KubernetesNode requireComplete() {
    Optional<Problem> why = Offer.whyIncomplete(rails);
    if (why.isPresent()) {
      throw new RdmaException(why.get().kind(), "a device would be left out: " + why.get(), null);
    }
    return this;
  }

  /**
   * Returns labels under {@code rdmamap.io/} that describe the rails. One that rests on something
   * unread is left out, so remove those that are no longer here.
   */
  public ImmutableSortedMap<String, String> labels() {
    return Labels.of(rails, health, leaves);
  }

  /**
   * Returns the labels as a feature file for Node Feature Discovery, which drops them at the given
   * time. So a verdict does not outlive the program that should have renewed it.
   */
  public String featureFile(Instant expiry) {
    return "# +expiry-time=%s\n%s\n"
        .formatted(
            expiry.truncatedTo(ChronoUnit.SECONDS),
            Joiner.on('\n').withKeyValueSeparator('=').join(labels()));
  }

  /**
   * Returns a Container Device Interface spec of the kind {@code rdmamap.io/rdma}, with each device
   * and {@code all}. It has the nodes that verbs need. Nodes are numbered anew at each boot, so
   * write it to {@code /var/run/cdi}.
   *
   * @throws io.rdmamap.device.RdmaException if there is no device, since such a spec is invalid
   */
  public KubernetesDocument cdiSpec() {
    return CdiSpec.of(offers(), umad);
  }

  /**
   * Returns a {@code List} of {@code resource.k8s.io/v1} ResourceSlices of the driver {@code
   * rdmamap.io}, with a device for each port and up to 128 in a slice.
   *
   * @param generation the pool's: raise it with each change, so that slices left over are ignored
   * @throws IllegalArgumentException if the name cannot be a node's
   * @throws RdmaException if there are devices and none could be read
   */
  public KubernetesDocument resourceSlices(String nodeName, long generation) {
    return new ResourceSlices(offers(), rails, health).list(nodeName, generation);
  }

  /** Returns the port that each device of {@link #resourceSlices} stands for, by its name there. */
  public ImmutableMap<String, PortId> ports() {
    ImmutableMap.Builder<String, PortId> ports = ImmutableMap.builder();
    for (Offer offer : Offer.of(rails)) {
      offer.ports().forEach(port -> ports.put(offer.name(port), port.id()));
    }
    return ports.buildOrThrow();
  }

  /** An empty list would tell the cluster that the node has no RDMA. */
  private List<Offer> offers() {
    List<Offer> offers = Offer.of(rails);
    if (offers.isEmpty()) {
      requireComplete();
    }
    return offers;
  }
}
