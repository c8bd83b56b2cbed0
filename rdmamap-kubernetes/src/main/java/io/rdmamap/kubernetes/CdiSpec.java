package io.rdmamap.kubernetes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.placement.ContainerDevices;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
    List<ObjectNode> devices = new ArrayList<>();
    usable.forEach(offer -> devices.add(device(offer.name(), List.of(offer), umad)));
    devices.add(device("all", usable, umad));
    return of(KIND, devices);
  }

  static KubernetesDocument of(String kind, List<ObjectNode> devices) {
    ObjectNode spec =
        JsonNodeFactory.instance.objectNode().put("cdiVersion", "0.5.0").put("kind", kind);
    spec.putArray("devices").addAll(devices);
    return new KubernetesDocument(spec);
  }

  static boolean describes(Offer offer) {
    return offer.device().charDevices().stream()
        .anyMatch(node -> node.kind() == CharDevice.Kind.UVERBS);
  }

  private static ObjectNode device(String name, List<Offer> offers, boolean umad) {
    // A variable for each device, since a runtime keeps only the last value of any one.
    Map<String, String> variables = new LinkedHashMap<>();
    for (Offer offer : offers) {
      String variable = "RDMAMAP_DEVICE_" + Ascii.toUpperCase(offer.name()).replace('-', '_');
      variables.put(variable, offer.device().name());
    }
    ContainerDevices needs = ContainerDevices.of(offers.stream().map(Offer::device).toList());
    return device(name, variables, (umad ? needs.withUmad() : needs).nodes());
  }

  static ObjectNode device(String name, Map<String, String> variables, List<CharDevice> given) {
    ObjectNode device = JsonNodeFactory.instance.objectNode().put("name", name);
    ObjectNode edits = device.putObject("containerEdits");
    ArrayNode env = edits.putArray("env");
    variables.forEach((variable, value) -> env.add(variable + "=" + value));
    ArrayNode nodes = edits.putArray("deviceNodes");
    for (CharDevice node : given) {
      ObjectNode entry = nodes.addObject().put("path", node.path()).put("type", "c");
      if (node.major().isPresent() && node.minor().isPresent()) {
        entry.put("major", node.major().getAsInt()).put("minor", node.minor().getAsInt());
      }
      entry.put("permissions", "rw");
    }
    return device;
  }
}
