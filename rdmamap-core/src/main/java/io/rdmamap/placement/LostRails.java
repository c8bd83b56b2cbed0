package io.rdmamap.placement;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.internal.rails.RailClues;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the rails that have no port to show for them, from what they left on the PCI bus. */
final class LostRails {
  /** Fewer switches than this are too few to tell how the host was built. */
  private static final int LEAST_WITNESSES = 3;

  private final Collection<Link> rails;
  private final RailClues clues;
  private final boolean byPosition;
  private final Set<Object> railBoards = new HashSet<>();
  private final Set<PciAddress> shown = new HashSet<>();
  private final Set<Object> mergedCards = new HashSet<>();

  /** Why each is taken to be lost, by the address of its adapter or else of its switch. */
  final SortedMap<PciAddress, String> reasons = new TreeMap<>();

  /** The switch of each. */
  final List<Optional<PciAddress>> switches = new ArrayList<>();

  LostRails(List<Link> links, Collection<Link> rails, RailClass railClass, RailClues clues) {
    this.rails = rails;
    this.clues = clues;
    this.byPosition = railClass.nearGpus;
    for (Link rail : rails) {
      Optional<PciFunction> pci = rail.device().pciFunction();
      pci.filter(known -> known.ids().isPresent()).map(LostRails::board).ifPresent(railBoards::add);
    }
    for (Link link : links) {
      if (link.fabric() != Link.Fabric.UNKNOWN) {
        link.function().ifPresent(shown::add);
      }
      // A bond or a multi-port device serves all of its card's functions.
      if (link.isBond() || link.device().ports().size() > 1) {
        mergedCards.add(link.card());
      }
    }
    for (PciFunction adapter : clues.bareAdapters()) {
      if (isLikeARail(adapter) || railClass.deviceless.contains(adapter)) {
        reasons.put(
            adapter.address(),
            "the adapter " + adapter.address() + " is a rail's, but has no RDMA device");
        switches.add(adapter.pcieSwitch());
      }
    }
    if (byPosition) {
      compareSwitches();
    }
  }

  /** A card's second function may be meant to do without RDMA, so the number counts too. */
  private static Object board(PciFunction function) {
    return List.of(function.ids(), function.address().function());
  }

  private boolean isLikeARail(PciFunction adapter) {
    return railBoards.contains(board(adapter))
        && !shown.contains(adapter.address())
        && !mergedCards.contains(adapter.address().slot())
        && (!byPosition || clues.isBesideGpu(adapter));
  }

  /** An adapter that fell off the bus leaves only a gap, on a switch that is unlike the others. */
  private void compareSwitches() {
    Multiset<PciAddress> gpus = HashMultiset.create();
    clues.gpus().forEach(gpu -> gpu.pcieSwitch().ifPresent(gpus::add));
    SetMultimap<Optional<PciAddress>, Object> adapters = HashMultimap.create();
    for (Link rail : rails) {
      adapters.put(rail.pcieSwitch(), rail.function().<Object>map(at -> at).orElse(rail.id()));
    }
    Stream.concat(clues.bareAdapters().stream(), clues.otherAdapters().stream())
        .filter(pci -> pci.ids().isEmpty() ? !shown.contains(pci.address()) : isLikeARail(pci))
        .forEach(adapter -> adapters.put(adapter.pcieSwitch(), adapter.address()));
    Function<PciAddress, Integer> count = at -> adapters.get(Optional.of(at)).size();
    for (PciAddress each : gpus.elementSet()) {
      long fuller =
          gpus.elementSet().stream()
              .filter(other -> count.apply(other) > count.apply(each))
              .filter(other -> gpus.count(other) <= gpus.count(each))
              .count();
      if (fuller >= LEAST_WITNESSES && 2 * fuller > gpus.elementSet().size()) {
        switches.add(Optional.of(each));
        reasons.put(
            each,
            "the GPUs' PCIe switch %s has fewer rails than most of the others, so it has lost one"
                .formatted(each));
      }
    }
  }
}
