package io.rdmamap.job;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import com.google.common.collect.Ordering;
import com.google.common.collect.Sets;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.value.FunctionBuilder;
import io.rdmamap.placement.PciDistance;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What is free at one moment, and the best of it for a request. */
final class Stock {
  private final Look look;
  private final Set<PciAddress> leasedGpus = new HashSet<>();

  /** For each rail, the GPUs that are assigned to it and any other leases that have it. */
  private final Multiset<PortId> users;

  private final Set<PortId> leasedRails = new HashSet<>();

  Stock(Look look, List<Lease> leases) {
    this.look = look;
    this.users = HashMultiset.create(look.assigned.values());
    for (Lease lease : leases) {
      lease.gpus().forEach(gpu -> leasedGpus.add(gpu.address()));
      List<PortId> held = lease.meter().portsAmong(look.rails.inventory().devices());
      leasedRails.addAll(held);
      users.addAll(Sets.difference(Set.copyOf(held), Set.copyOf(look.railsOf(lease.gpus()))));
    }
  }

  ImmutableList<PciFunction> freeGpus() {
    return look.gpus.values().stream()
        .filter(gpu -> obstacle(gpu).isEmpty())
        .collect(toImmutableList());
  }

  Share anyGpus(int count) {
    List<PciFunction> free = freeGpus();
    if (free.size() < count) {
      List<String> why =
          look.gpus.values().stream()
              .filter(gpu -> !leasedGpus.contains(gpu.address()))
              .flatMap(gpu -> obstacle(gpu).stream())
              .limit(1)
              .toList();
      int leased = Sets.intersection(leasedGpus, look.gpus.keySet()).size();
      throw tooFew(count, "GPU", look.gpus.size(), free.size(), leased, why);
    }
    Comparator<PciFunction> bestFirst =
        Comparator.comparing(this::distance).thenComparingLong(gpu -> -bandwidth(gpu));
    return share(Closest.of(best(free, count, bestFirst), count, Optional::of));
  }

  Share theseGpus(Collection<PciAddress> addresses) {
    List<PciFunction> gpus = look.find(addresses);
    for (PciFunction gpu : gpus) {
      obstacle(gpu)
          .ifPresent(
              why -> {
                throw new RdmaException(why);
              });
    }
    return share(gpus);
  }

  Share anyRails(int count) {
    List<PortId> all = look.rails.all();
    List<PortId> usable = look.rails.usable();
    List<PortId> free =
        usable.stream()
            .filter(rail -> Collections.disjoint(look.topology.sameCard(rail), leasedRails))
            .toList();
    if (free.size() < count) {
      List<String> why =
          look.rails.uses().stream()
              .filter(use -> use.isRail() && !use.isUsable())
              .map(use -> use.portId() + ": " + use.reason())
              .limit(1)
              .toList();
      throw tooFew(count, "rail", all.size(), free.size(), usable.size() - free.size(), why);
    }
    List<PortId> fastest = best(free, count, Comparator.comparingLong(rail -> -rate(rail)));
    List<PortId> chosen = Closest.of(fastest, count, this::adapter);
    return look.share(
        List.of(), chosen.stream().flatMap(rail -> look.topology.sameCard(rail).stream()).toList());
  }

  Share theseRails(Collection<PortId> rails) {
    for (PortId rail : rails) {
      if (leasedRails.contains(rail)) {
        throw new RdmaException("the rail " + rail + " is leased");
      }
    }
    return look.share(List.of(), rails);
  }

  /** Returns the share of a job that is running, whatever has become of its hardware. */
  Share again(List<PciAddress> addresses, List<PortId> ports, Map<String, String> variables) {
    List<PciFunction> gpus = new ArrayList<>();
    for (PciAddress address : addresses) {
      if (leasedGpus.contains(address)) {
        throw new RdmaException("the GPU " + address + " is leased");
      }
      gpus.add(look.gpus.getOrDefault(address, FunctionBuilder.of(address).build()));
    }
    return look.share(gpus, ports, variables);
  }

  private Optional<String> obstacle(PciFunction gpu) {
    String name = "the GPU " + gpu.address();
    if (leasedGpus.contains(gpu.address())) {
      return Optional.of(name + " is leased");
    } else if (gpu.isHandedOver()) {
      return Optional.of(name + " is held by " + gpu.driver().orElseThrow());
    }
    try {
      look.variables(railsOf(gpu));
    } catch (RdmaException refused) {
      return Optional.of("for " + name + ", " + refused.getMessage());
    }
    return look.problemOf(gpu.address()).map(problem -> name + " could not be read: " + problem);
  }

  private Share share(List<PciFunction> gpus) {
    return look.share(gpus, gpus.stream().flatMap(gpu -> railsOf(gpu).stream()).toList());
  }

  /** A GPU that has several cards does without those that a lease has. */
  private List<PortId> railsOf(PciFunction gpu) {
    List<PortId> all = look.assigned.get(gpu.address());
    List<PortId> free =
        all.stream()
            .filter(rail -> Collections.disjoint(look.topology.sameCard(rail), leasedRails))
            .toList();
    return free.isEmpty() ? all : free;
  }

  /**
   * A job runs at the pace of its worst part, so all that are no worse than it must take will do.
   */
  private static <T> List<T> best(List<T> free, int count, Comparator<T> bestFirst) {
    T worst = ImmutableList.sortedCopyOf(bestFirst, free).get(count - 1);
    return free.stream().filter(each -> bestFirst.compare(each, worst) <= 0).toList();
  }

  /** Short of the processor, the number of switches on the way hardly matters. */
  private PciDistance distance(PciFunction gpu) {
    return adapter(railsOf(gpu).get(0))
        .map(pci -> Ordering.natural().max(PciDistance.PXB, PciDistance.between(gpu, pci)))
        .orElse(PciDistance.SYS);
  }

  private long bandwidth(PciFunction gpu) {
    return railsOf(gpu).stream().mapToLong(rail -> rate(rail) / users.count(rail)).sum();
  }

  /** Where rates are not known, rails are taken to be equal. */
  private long rate(PortId rail) {
    return look.rails.inventory().port(rail).orElseThrow().capacity().orElse(1_000_000_000);
  }

  private Optional<PciFunction> adapter(PortId rail) {
    return look.rails.inventory().device(rail.device()).flatMap(RdmaDevice::pciFunction);
  }

  private static RdmaException tooFew(
      int count, String what, int all, int free, int leased, List<String> why) {
    return new RdmaException(
        "cannot lease "
            + count
            + " "
            + what
            + (count == 1 ? "" : "s")
            + ": the host has "
            + all
            + ", with "
            + leased
            + " leased and "
            + free
            + " free"
            + why.stream().map(cause -> "; " + cause).collect(joining()));
  }
}
