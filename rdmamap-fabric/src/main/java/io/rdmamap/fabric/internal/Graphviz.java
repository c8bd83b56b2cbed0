package io.rdmamap.fabric.internal;

import static java.util.stream.Collectors.joining;

import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Draws a fabric, or the inside of a host, in Graphviz's DOT language. */
public final class Graphviz {
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\p{Cn}]");

  /** A set, since the devices behind one bridge all name it. */
  private final Set<String> lines = new LinkedHashSet<>();

  /** Returns a host's PCI tree, from the NUMA nodes down to its GPUs and its RDMA devices. */
  public static String ofHost(Inventory inventory, Collection<PciFunction> gpus) {
    Graphviz drawing = new Graphviz();
    for (PciFunction gpu : gpus) {
      drawing.node("gpu " + gpu.address(), "box3d", "GPU", gpu.address().toString());
      drawing.hang("gpu " + gpu.address(), gpu);
    }
    for (RdmaDevice device : inventory.devices()) {
      List<String> label = new ArrayList<>(List.of(device.name()));
      device.pciAddress().ifPresent(address -> label.add(address.toString()));
      for (RdmaPort port : device.ports()) {
        String rate = port.rate().filter(it -> port.isActive()).map(it -> " " + it).orElse("");
        label.add("port " + port.number() + " " + port.state() + rate);
      }
      label.add(String.join(" ", device.netdevs()));
      drawing.node("device " + device.name(), "ellipse", label.toArray(String[]::new));
      device.pciFunction().ifPresent(pci -> drawing.hang("device " + device.name(), pci));
    }
    return drawing.finish("host");
  }

  private void hang(String id, PciFunction function) {
    List<String> path = new ArrayList<>();
    function.numaNode().ifPresent(node -> path.add("NUMA " + node));
    function.hostBridge().ifPresent(path::add);
    function.bridges().stream().map(PciAddress::toString).forEach(path::add);
    path.forEach(step -> node(step, "box", step));
    path.add(id);
    for (int i = 1; i < path.size(); i++) {
      edge(path.get(i - 1), path.get(i), "");
    }
  }

  public void node(String id, String shape, String... label) {
    String text =
        Stream.of(label)
            .filter(line -> !line.isEmpty())
            .map(Graphviz::escape)
            .collect(joining("\\n"));
    lines.add(quote(id) + " [shape=" + shape + ", label=\"" + text + "\"]");
  }

  public void edge(String from, String to, String attributes) {
    lines.add(quote(from) + " -- " + quote(to) + attributes);
  }

  public String finish(String name) {
    return lines.stream()
        .map(line -> "  " + line + ";\n")
        .collect(joining("", "graph " + name + " {\n", "}\n"));
  }

  public static String quote(String text) {
    return "\"" + escape(text) + "\"";
  }

  /** In a label, dot expands backslashes and entities. It copies control characters into SVG. */
  private static String escape(String text) {
    String printable = UNPRINTABLE.matcher(text).replaceAll("\uFFFD");
    return printable.replace("&", "&amp;").replace("\\", "\\\\").replace("\"", "\\\"");
  }
}
