package io.rdmamap.fleet;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.rdmamap.Answer;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthRule;
import io.rdmamap.qos.HostQos;
import io.rdmamap.qos.PortQos;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A host with nothing that identifies it: the models, firmware, PCIe links and NUMA nodes of its
 * RDMA devices and GPUs, and its ports' roles, states, rates, MTUs and QoS. It has no GUID, address
 * or host name, and the names of devices serve only to report on them. What could not be read is
 * left out, and so differs from nothing. Small and immutable.
 */
@AutoValue
public abstract class HostProfile {
  private static final Comparator<Part> BY_PLACE =
      Comparator.comparing(Part::type).thenComparing(Part::slot).thenComparing(Part::name);

  HostProfile() {}

  static HostProfile of(List<Part> parts, Set<Part.Type> listed, boolean complete) {
    return new AutoValue_HostProfile(
        ImmutableList.sortedCopyOf(BY_PLACE, parts), Sets.immutableEnumSet(listed), complete);
  }

  /** Returns the profile of an inventory, which says nothing of GPUs or PCIe switches. */
  public static HostProfile of(Inventory inventory) {
    return Profiler.profile(inventory, null, new Uplinks(null));
  }

  /** Reads a host's inventory and GPUs, and its QoS if the netlink module is there. */
  public static HostProfile read(RdmaHost host) {
    Inventory inventory = host.inventory();
    HostProfile profile = read(host, inventory);
    return HealthPolicy.installed().rules().stream()
        .flatMap(rule -> rule.probes().stream())
        .filter(probe -> probe.type() == HostQos.class)
        .findFirst()
        .map(probe -> Deadline.within(host, "qos", () -> (HostQos) probe.read(host, inventory)))
        .map(profile::withQos)
        .orElse(profile);
  }

  /** As {@link #read(RdmaHost)} without QoS, for an inventory that the caller has already. */
  public static HostProfile read(RdmaHost host, Inventory inventory) {
    HostProfile profile =
        Profiler.profile(inventory, Answer.of(host, RdmaHost::gpus), new Uplinks(host));
    // A filter may keep only some of a device's ports.
    return host.filter().equals(DeviceFilter.all())
        ? profile
        : profile.without(Property.PORTS.name());
  }

  /**
   * Reads what {@link #toString} wrote, or a person edited. A byte order mark, a banner above it, a
   * prompt beneath it and a mail's quoting are passed over.
   *
   * @throws IllegalArgumentException if the text is no profile, or has over 1 Mi characters; the
   *     message names the line
   */
  public static HostProfile parse(String text) {
    return ProfileText.parse(text);
  }

  abstract ImmutableList<Part> parts();

  /** The types of which {@link #parts()} has exactly those that the host has. */
  abstract ImmutableSet<Part.Type> listed();

  /** Returns whether all that was looked at could be read. */
  public abstract boolean isComplete();

  final boolean lists(Part.Type type) {
    return listed().contains(type);
  }

  /** Returns a value that is equal for hosts with the same hardware in the same order. */
  final Object layout() {
    return List.of(listed(), parts().stream().map(p -> List.of(p.type(), p.design())).toList());
  }

  /** Returns this profile with the same host's settings, from the netlink module's reader. */
  public final HostProfile withQos(HostQos qos) {
    ImmutableListMultimap<String, PortQos> byDevice =
        Multimaps.index(qos.ports().values(), port -> port.portId().device());
    return of(
        Lists.transform(parts(), part -> Profiler.withQos(part, qos, byDevice.get(part.name()))),
        listed(),
        isComplete() && qos.problems().isEmpty());
  }

  /**
   * Returns this profile without a property, such as {@code firmwareVersion}.
   *
   * @throws IllegalArgumentException if there is no such property; the message names them all
   */
  public final HostProfile without(String property) {
    String name = Property.spelling(property);
    Predicate<Property> kept = key -> !key.name().equals(name);
    List<Part> rest =
        Lists.transform(parts(), p -> p.with(Maps.filterKeys(p.values(), kept::test)));
    return of(rest, listed(), isComplete());
  }

  /** Returns how this host differs from a reference, in what both of them say. */
  public final ImmutableList<Difference> differencesFrom(HostProfile reference) {
    return ImmutableList.copyOf(new Likeness(this, reference, part -> false).differences);
  }

  /**
   * Returns the rule {@code like-reference}: a host that differs from this profile is {@code
   * DEGRADED}. QoS is compared if the policy has the netlink module's rules, which read it.
   */
  public final HealthRule asRule() {
    return new LikeReferenceRule(this);
  }

  /** Returns the profile as a short text for {@link #parse}. Later releases read it too. */
  @Override
  public final String toString() {
    return ProfileText.write(this);
  }
}
