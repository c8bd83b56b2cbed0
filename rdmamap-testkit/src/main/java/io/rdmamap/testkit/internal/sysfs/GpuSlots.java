package io.rdmamap.testkit.internal.sysfs;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.rdmamap.device.PciAddress;
import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.fs.Subtree;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Takes GPUs off the PCI bus, and keeps their files to put them back. */
public final class GpuSlots {
  /** The PCI classes of display controllers and accelerators. */
  private static final String CLASSES = "0x(03|12).*";

  private final Node functions;
  private final Map<PciAddress, Map<Node, Subtree>> unplugged = new HashMap<>();

  public GpuSlots(Node root) {
    functions = root.at("sys/bus/pci/devices");
  }

  public void unplug(PciAddress address) {
    List<String> gpus =
        functions.children().stream()
            .filter(function -> function.text("class").matches(CLASSES))
            .map(Node::name)
            .toList();
    checkArgument(gpus.contains(address.toString()), "no GPU at %s; there is %s", address, gpus);
    Node link = functions.at(address.toString());
    Map<Node, Subtree> removed = new LinkedHashMap<>();
    for (Node entry : List.of(link.real(), link, link.at("driver").at(link.name()))) {
      if (entry.exists()) {
        removed.put(entry.parent().real().at(entry.name()), new Subtree(entry));
      }
    }
    removed.keySet().forEach(Node::delete);
    unplugged.put(address, removed);
  }

  public void replug(PciAddress address) {
    if (!unplugged.containsKey(address)) {
      unplug(address);
    }
    requireNonNull(unplugged.remove(address)).forEach((entry, files) -> files.restore(entry));
  }
}
