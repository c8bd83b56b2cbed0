package io.rdmamap.kubernetes;

import static java.util.Comparator.comparing;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.Rails;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A device that a container could be given.
 *
 * @param name comes from its place on the bus, since the kernel's names change with the order in
 *     which it finds devices
 * @param ports those that can carry a container's traffic
 */
record Offer(String name, RdmaDevice device, List<RdmaPort> ports) {
  /** Returns a host's offers in the order of their names. */
  static List<Offer> of(Rails rails) {
    Inventory inventory = rails.inventory();
    ImmutableListMultimap<String, Problem> problems =
        Multimaps.index(inventory.problems(), problem -> problem.device().orElse(""));
    List<Offer> offers =
        inventory.devices().stream()
            .filter(device -> !isInDoubt(device, problems.get(device.name())))
            .map(device -> new Offer(place(device), device, portsForJobs(device, rails)))
            .filter(offer -> !offer.ports.isEmpty())
            .toList();
    Multiset<String> names = ImmutableMultiset.copyOf(offers.stream().map(Offer::name).iterator());
    return offers.stream()
        .map(offer -> names.count(offer.name) == 1 ? offer : offer.byKernelName())
        .sorted(comparing(Offer::name))
        .toList();
  }

  /** Returns the first problem that costs a device or a port its offer. */
  static Optional<Problem> whyIncomplete(Rails rails) {
    Inventory inventory = rails.inventory();
    return inventory.problems().stream().filter(each -> costsAnOffer(each, inventory)).findFirst();
  }

  private static boolean costsAnOffer(Problem problem, Inventory inventory) {
    String name = problem.device().orElse(null);
    return name == null
        ? problem.aspect() == Problem.Aspect.DEVICE
        : (problem.affects(name, Problem.Aspect.PORTS)
            || inventory
                .device(name)
                .filter(device -> hasLostItsPlace(device, problem))
                .isPresent());
  }

  /** It would be offered under another name, and so perhaps be given out twice. */
  private static boolean hasLostItsPlace(RdmaDevice device, Problem problem) {
    return hasNoPlace(device) && problem.affects(device.name(), Problem.Aspect.PCI);
  }

  /** Unread, a representor or a plane looks like any port. */
  private static boolean isInDoubt(RdmaDevice device, List<Problem> problems) {
    return problems.stream()
        .anyMatch(each -> each.aspect() == Problem.Aspect.DEVICE || hasLostItsPlace(device, each));
  }

  private static boolean hasNoPlace(RdmaDevice device) {
    return device.pciAddress().isEmpty()
        || (device.auxiliaryId().isPresent() && device.subFunctionNumber().isEmpty());
  }

  private static List<RdmaPort> portsForJobs(RdmaDevice device, Rails rails) {
    Predicate<PortUse> leavesHost = use -> use.purpose() != PortUse.Purpose.INTERNAL;
    return device.ports().stream()
        .filter(port -> !port.role().isView() && port.role() != PortRole.UPLINK)
        .filter(port -> rails.use(port.id()).filter(leavesHost).isPresent())
        .toList();
  }

  private static String place(RdmaDevice device) {
    if (hasNoPlace(device)) {
      return kernelName(device);
    }
    String address = device.pciAddress().orElseThrow().toString();
    return "pci-"
        + CharMatcher.anyOf(":.").replaceFrom(address, '-')
        + (device.subFunctionNumber().isPresent()
            ? "-sf" + Integer.toUnsignedString(device.subFunctionNumber().getAsInt())
            : "");
  }

  private static String kernelName(RdmaDevice device) {
    return "dev-" + Names.dnsLabel(device.name(), 36);
  }

  private Offer byKernelName() {
    return new Offer(kernelName(device), device, ports);
  }

  /** Returns the name of one port, as a device of a ResourceSlice. */
  String name(RdmaPort port) {
    return name + "-port" + port.number();
  }
}
