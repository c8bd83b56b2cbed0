package io.rdmamap.internal.board;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tells which adapters belong to one set. Their board says so, but a replacement often has another
 * seller's, and so does a storage card with the same chip. A card is taken for a replacement if it
 * is built and placed like the set's, and is what the set lacks to be whole.
 */
public final class Boards {
  private record Card(PciAddress slot, String board, Object design, List<PciAddress> bridges) {
    /** Returns the root port that the card is beneath. */
    PciAddress branch() {
      return bridges.isEmpty() ? slot : bridges.get(0);
    }
  }

  private final Map<PciAddress, String> replaced = new HashMap<>();

  /** Finds the replacements among a host's devices. */
  public Boards(List<RdmaDevice> devices) {
    List<RdmaDevice> physical = devices.stream().filter(Boards::isOnACard).toList();
    List<Card> cards =
        Multimaps.index(physical, Boards::slot).asMap().values().stream()
            .map(Boards::card)
            .toList();
    Multimaps.index(cards, Card::design).asMap().values().forEach(this::findReplacements);
  }

  /** Returns whether so many rails can be all that a host was built with. */
  public static boolean isWholeSet(int rails) {
    return Integer.bitCount(rails) == 1;
  }

  /** Returns a device's board ID. Most drivers show none, and then its PCI IDs tell the board. */
  public static Optional<String> own(RdmaDevice device) {
    return device.boardId().or(() -> device.pciFunction().flatMap(Boards::ids));
  }

  private static Optional<String> ids(PciFunction pci) {
    return Optional.of(
            List.of(
                pci.vendorId(), pci.deviceId(), pci.subsystemVendorId(), pci.subsystemDeviceId()))
        .filter(ids -> pci.deviceId().isPresent())
        .map(Object::toString);
  }

  /** Returns a device's board or, for a replacement, that of the card which it replaced. */
  public Optional<String> of(RdmaDevice device) {
    return device.pciAddress().map(address -> replaced.get(address.slot())).or(() -> own(device));
  }

  private void findReplacements(Collection<Card> alike) {
    var byBoard = Multimaps.index(alike, Card::board);
    List<Card> most =
        List.copyOf(
            Collections.max(byBoard.asMap().values(), Comparator.comparing(Collection::size)));
    Multiset<PciAddress> perBranch = HashMultiset.create();
    most.forEach(card -> perBranch.add(card.branch()));
    int room = perBranch.entrySet().stream().mapToInt(Multiset.Entry::getCount).max().orElse(0);
    // A card that comes on top of a switch's full number of rails is for something else.
    List<Card> others =
        alike.stream()
            .filter(card -> !most.contains(card) && perBranch.count(card.branch()) < room)
            .toList();
    int all = most.size() + others.size();
    // Three cards and one more, each in a plain slot, are too little to go by.
    boolean telling = all >= 8 || most.get(0).bridges().size() > 1;
    if (telling && isWholeSet(all) && most.size() >= 3 * others.size()) {
      others.forEach(card -> replaced.put(card.slot(), most.get(0).board()));
    }
  }

  private static boolean isOnACard(RdmaDevice device) {
    return device.pciFunction().filter(pci -> pci.deviceId().isPresent()).isPresent()
        && device.ports().stream().anyMatch(Boards::isSocket);
  }

  private static boolean isSocket(RdmaPort port) {
    return !port.role().isView()
        && port.role() != PortRole.VIRTUAL_FUNCTION
        && port.role() != PortRole.INTERNAL;
  }

  private static PciAddress slot(RdmaDevice device) {
    return device.pciAddress().orElseThrow().slot();
  }

  private static Card card(Collection<RdmaDevice> functions) {
    RdmaDevice any = functions.iterator().next();
    PciFunction pci = any.pciFunction().orElseThrow();
    Multiset<Object> sockets = HashMultiset.create();
    functions.stream()
        .flatMap(device -> device.ports().stream())
        .filter(Boards::isSocket)
        .forEach(port -> sockets.add(List.of(port.role(), port.linkLayer())));
    return new Card(
        slot(any),
        own(any).orElseThrow(),
        List.of(pci.vendorId(), pci.deviceId(), sockets, pci.bridges().size()),
        pci.bridges());
  }
}
