package io.rdmamap.fleet;

import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the links by which PCIe switches lead to the root, each once. */
final class Uplinks {
  private final @Nullable RdmaHost host;
  private final Map<PciAddress, Optional<PciLink>> read = new HashMap<>();
  private boolean complete = true;

  /** Without a host, no link is known. */
  Uplinks(@Nullable RdmaHost host) {
    this.host = host;
  }

  /** Returns the links above a card's own, or none if any is unknown. */
  List<PciLink> above(PciFunction card) {
    List<PciLink> links = new ArrayList<>();
    // After the root port, every second bridge is a switch's upstream port.
    for (int i = 1; i < card.bridges().size(); i += 2) {
      Optional<PciLink> link = read.computeIfAbsent(card.bridges().get(i), this::linkOf);
      if (link.isEmpty()) {
        return List.of();
      }
      links.add(link.get());
    }
    return links;
  }

  boolean isComplete() {
    return complete;
  }

  private Optional<PciLink> linkOf(PciAddress bridge) {
    if (host == null) {
      return Optional.empty();
    }
    var function = Answer.of(host, view -> view.pciFunction(bridge));
    complete &= function.isComplete();
    return function.value().flatMap(PciFunction::currentLink);
  }
}
