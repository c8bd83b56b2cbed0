package io.rdmamap.job;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimaps;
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
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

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
      Optional<String> why =
          look.gpus.values().stream()
              .filter(gpu -> !leasedGpus.contains(gpu.address()))
              .flatMap(gpu -> obstacle(gpu).stream())
              .findFirst();
      int leased = Sets.intersection(leasedGpus, look.gpus.keySet()).size();
      throw tooFew(count, "GPU", look.gpus.size(), free.size(), leased, why);
    }
    // More than the usual is no reason to prefer a GPU, or spare cards would pull a job apart.
    long usual = usualBandwidth();
    Comparator<PciFunction> bestFirst =
        Comparator.comparing(this::distance)
            .thenComparingLong(gpu -> -Math.min(usual, bandwidth(gpu)));
    return choose(free, count, bestFirst, Optional::of, this::share);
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
    List<PortId> idle = all.stream().filter(rail -> !isLeased(rail)).toList();
    Function<List<PortId>, List<PortId>> cards =
        rails ->
            rails.stream()
                .flatMap(
                    rail -> Stream.concat(Stream.of(rail), look.topology.sameCard(rail).stream()))
                .toList();
    Function<PortId, Optional<String>> obstacle = rail -> refusal(cards.apply(List.of(rail)));
    List<PortId> free = idle.stream().filter(rail -> obstacle.apply(rail).isEmpty()).toList();
    if (free.size() < count) {
      Optional<String> why = idle.stream().flatMap(obstacle.andThen(Optional::stream)).findFirst();
      throw tooFew(count, "rail", all.size(), free.size(), all.size() - idle.size(), why);
    }
    return choose(
        free,
        count,
        Comparator.comparingLong(rail -> -rate(rail)),
        this::adapter,
        rails -> look.share(List.of(), cards.apply(rails), leasedRails));
  }

  Share theseRails(Collection<PortId> rails) {
    for (PortId rail : rails) {
      if (leasedRails.contains(rail)) {
        throw new RdmaException("the rail " + rail + " is leased");
      }
    }
    return look.share(List.of(), rails, leasedRails);
  }

  /** Returns a GPU of a job that is running, whatever has become of it. */
  PciFunction again(PciAddress gpu) {
    if (leasedGpus.contains(gpu)) {
      throw new RdmaException("the GPU " + gpu + " is leased");
    }
    return look.gpus.getOrDefault(gpu, FunctionBuilder.of(gpu).build());
  }

  /** A job takes one GID index, so ports that differ in theirs may not go together. */
  private static <T> Share choose(
      List<T> free,
      int count,
      Comparator<T> bestFirst,
      Function<T, Optional<PciFunction>> place,
      Function<List<T>, Share> share) {
    Function<List<T>, Share> among =
        some -> share.apply(Closest.of(best(some, count, bestFirst), count, place));
    try {
      return among.apply(free);
    } catch (RdmaException mixed) {
      Function<T, String> index =
          each -> share.apply(List.of(each)).variables().getOrDefault("UCX_IB_GID_INDEX", "");
      return Multimaps.asMap(Multimaps.index(free, index::apply)).values().stream()
          .filter(alike -> alike.size() >= count)
          .min(Comparator.comparingInt(List::size))
          .map(among)
          .orElseThrow(() -> mixed);
    }
  }

  private Optional<String> obstacle(PciFunction gpu) {
    String name = "the GPU " + gpu.address();
    if (leasedGpus.contains(gpu.address())) {
      return Optional.of(name + " is leased");
    } else if (gpu.isHandedOver()) {
      return Optional.of(name + " is held by " + gpu.driver().orElseThrow());
    }
    return refusal(railsOf(gpu))
        .map(why -> "for " + name + ", " + why)
        .or(
            () ->
                look.problemOf(gpu.address())
                    .map(problem -> name + " could not be read: " + problem));
  }

  private Optional<String> refusal(List<PortId> rails) {
    try {
      look.variables(rails);
      return Optional.empty();
    } catch (RdmaException refused) {
      return Optional.ofNullable(refused.getMessage());
    }
  }

  private boolean isLeased(PortId rail) {
    return leasedRails.contains(rail)
        || !Collections.disjoint(look.topology.sameCard(rail), leasedRails);
  }

  private Share share(List<PciFunction> gpus) {
    return look.share(
        gpus, gpus.stream().flatMap(gpu -> railsOf(gpu).stream()).toList(), leasedRails);
  }

  /** A GPU that has several cards does without those that a lease has. */
  private List<PortId> railsOf(PciFunction gpu) {
    List<PortId> all = look.assigned.get(gpu.address());
    List<PortId> free = all.stream().filter(rail -> !isLeased(rail)).toList();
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

  /** Returns what most GPUs are assigned or, if that is less, one whole card's. */
  private long usualBandwidth() {
    long[] all = look.assigned.asMap().values().stream().mapToLong(this::rate).sorted().toArray();
    return look.rails.usable().stream()
        .mapToLong(rail -> rate(look.topology.sameCard(rail)))
        .reduce(all[(all.length - 1) / 2], Math::max);
  }

  private long rate(Collection<PortId> rails) {
    return rails.stream().mapToLong(this::rate).sum();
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
      int count, String what, int all, int free, int leased, Optional<String> why) {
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
            + why.map(cause -> "; " + cause).orElse(""));
  }
}
