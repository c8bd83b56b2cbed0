package io.rdmamap.fleet;

import com.google.common.collect.ImmutableSet;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.Inspection;
import io.rdmamap.health.Probe;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.device.DeviceDir;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.health.Words;
import io.rdmamap.qos.HostQos;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Faults a host for each way in which it is not like a reference. */
record LikeReferenceRule(HostProfile reference) implements HealthRule {
  private static final String NAME = "like-reference";
  private static final Probe<HostProfile> PROFILE =
      Probe.<HostProfile>of("profile", HostProfile.class, HostProfile::read);
  private static final Probe<LeftOut> LEFT_OUT =
      Probe.of("devices left out", LeftOut.class, LeftOut::of);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Probe<?>> probes() {
    return List.of(PROFILE, LEFT_OUT);
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    Evidence evidence = inspection.evidence();
    HostProfile read =
        evidence.input(HostProfile.class).orElseGet(() -> HostProfile.of(evidence.inventory()));
    HostProfile host = evidence.input(HostQos.class).map(read::withQos).orElse(read);
    Optional<LeftOut> leftOut = evidence.input(LeftOut.class);
    Likeness likeness =
        new Likeness(host, reference, part -> leftOut.isPresent() && leftOut.get().has(part));
    List<Finding> findings = new ArrayList<>();
    likeness.differences.forEach(each -> findings.add(finding(each, evidence.inventory())));
    if (!likeness.unchecked.isEmpty()) {
      String message = "this host does not show " + Words.some(likeness.unchecked, ", ", 3);
      findings.add(
          Finding.builder(NAME, host.isComplete() ? Severity.SKIPPED : Severity.UNKNOWN, message)
              .build());
    }
    return findings;
  }

  private static Finding finding(Difference difference, Inventory inventory) {
    // A policy drops what is about a device outside its scope, as a GPU or a missing one would be.
    boolean here =
        inventory.device(difference.device()).isPresent()
            && !difference.value().equals(Property.ABSENT);
    String message =
        (here ? "" : difference.device() + ": ")
            + "%s is %s, but the reference has %s"
                .formatted(difference.property(), difference.value(), difference.usual());
    Finding.Builder finding =
        Finding.builder(NAME, Severity.DEGRADED, message)
            .value(difference.value())
            .limit(difference.usual())
            .advice("make it equal, or update the reference from a sound node: rdmamap profile");
    if (here) {
      finding.device(difference.device());
      difference.port().ifPresent(port -> finding.portId(new PortId(difference.device(), port)));
    }
    return finding.build();
  }

  /**
   * The devices that a host's filter hides, which are not thereby missing.
   *
   * @param places the names and PCI addresses of those that exist
   */
  private record LeftOut(DeviceFilter filter, ImmutableSet<String> places) {
    /** Reads only folders and links, so no driver is asked about a device that was left out. */
    static LeftOut of(RdmaHost host, Inventory inventory) {
      ImmutableSet.Builder<String> places = ImmutableSet.builder();
      if (!host.filter().equals(DeviceFilter.all())) {
        for (DeviceDir device : new Devices(Sysfs.at(host.root()), DeviceFilter.all()).all()) {
          if (inventory.device(device.name()).isEmpty()) {
            PciAddress address = device.pciAddress();
            places.add(device.name(), address == null ? device.name() : address.toString());
          }
        }
      }
      return new LeftOut(host.filter(), places.build());
    }

    boolean has(Part part) {
      return part.type() == Part.Type.DEVICE
          && (!filter.includesDevice(part.name())
              || places.contains(part.name())
              || places.contains(part.slot()));
    }
  }
}
