package io.rdmamap.kubernetes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.placement.ContainerDevices;
import java.util.List;

/** Writes a Container Device Interface spec, in the oldest version that runtimes still take. */
final class CdiSpec {
  static final String KIND = Names.DOMAIN + "/rdma";

  private CdiSpec() {}

  static KubernetesDocument of(List<Offer> offers, boolean umad) {
    List<Offer> usable = offers.stream().filter(CdiSpec::describes).toList();
    if (usable.isEmpty()) {
      throw new RdmaException(
          offers.isEmpty()
              ? "a CDI spec needs a device, and this host has none for a container"
              : "a CDI spec needs a device, and none has a uverbs device: is ib_uverbs loaded?");
    }
    ObjectNode spec =
        JsonNodeFactory.instance.objectNode().put("cdiVersion", "0.5.0").put("kind", KIND);
    ArrayNode devices = spec.putArray("devices");
    usable.forEach(offer -> add(devices, offer.name(), List.of(offer), umad));
    add(devices, "all", usable, umad);
    return new KubernetesDocument(spec);
  }

  static boolean describes(Offer offer) {
    return offer.device().charDevices().stream()
        .anyMatch(node -> node.kind() == CharDevice.Kind.UVERBS);
  }

  private static void add(ArrayNode devices, String name, List<Offer> offers, boolean umad) {
    ObjectNode edits = devices.addObject().put("name", name).putObject("containerEdits");
    // A variable for each device, since a runtime keeps only the last value of any one.
    ArrayNode env = edits.putArray("env");
    for (Offer offer : offers) {
      String variable = "RDMAMAP_DEVICE_" + Ascii.toUpperCase(offer.name()).replace('-', '_');
      env.add(variable + "=" + offer.device().name());
    }
    ArrayNode nodes = edits.putArray("deviceNodes");
    ContainerDevices needs = ContainerDevices.of(offers.stream().map(Offer::device).toList());
    for (CharDevice node : (umad ? needs.withUmad() : needs).nodes()) {
      ObjectNode entry = nodes.addObject().put("path", node.path()).put("type", "c");
      if (node.major().isPresent() && node.minor().isPresent()) {
        entry.put("major", node.major().getAsInt()).put("minor", node.minor().getAsInt());
      }
      entry.put("permissions", "rw");
    }
  }
}
