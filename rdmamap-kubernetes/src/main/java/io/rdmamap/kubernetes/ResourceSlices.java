package io.rdmamap.kubernetes;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.health.HealthReport;
import io.rdmamap.placement.Rails;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Writes a node's ports as one pool for dynamic resource allocation. */
record ResourceSlices(List<Offer> offers, Rails rails, @Nullable HealthReport health) {
  /** The API server's limit. */
  private static final int DEVICES_IN_A_SLICE = 128;

  KubernetesDocument list(String node, long generation) {
    checkArgument(
        Names.isNode(node),
        "\"%s\" is no node's name, which has up to 253 lower-case letters, digits, '-' and '.'",
        node);
    checkArgument(generation >= 0, "a generation is not negative: %s", generation);
    List<ObjectNode> devices = new ArrayList<>();
    offers.forEach(offer -> offer.ports().forEach(port -> devices.add(device(offer, port))));
    // One empty slice replaces those of the generation before.
    List<List<ObjectNode>> slices =
        devices.isEmpty() ? List.of(devices) : Lists.partition(devices, DEVICES_IN_A_SLICE);

    ObjectNode list =
        JsonNodeFactory.instance.objectNode().put("apiVersion", "v1").put("kind", "List");
    for (int i = 0; i < slices.size(); i++) {
      ObjectNode slice = list.withArray("/items").addObject();
      slice.put("apiVersion", "resource.k8s.io/v1").put("kind", "ResourceSlice");
      slice.putObject("metadata").put("name", Names.dnsLabel(node, 50) + "-rdma-" + i);
      ObjectNode spec = slice.putObject("spec").put("driver", Names.DOMAIN).put("nodeName", node);
      spec.putObject("pool")
          .put("name", node)
          .put("generation", generation)
          .put("resourceSliceCount", slices.size());
      spec.putArray("devices").addAll(slices.get(i));
    }
    return new KubernetesDocument(list);
  }

  private ObjectNode device(Offer offer, RdmaPort port) {
    RdmaDevice device = offer.device();
    Optional<PciFunction> pci = device.pciFunction();
    ObjectNode entry = JsonNodeFactory.instance.objectNode().put("name", offer.name(port));
    ObjectNode into = entry.putObject("attributes");
    text(into, "resource.kubernetes.io/pcieRoot", pci.flatMap(PciFunction::hostBridge));
    text(into, "resource.kubernetes.io/pciBusID", device.pciAddress());
    device
        .numaNode()
        .ifPresent(node -> into.putObject("resource.kubernetes.io/numaNode").put("int", node));
    text(into, "pciAddress", device.pciAddress());
    text(into, "pciVendor", pci.flatMap(function -> hex(function.vendorId())));
    text(into, "pciDevice", pci.flatMap(function -> hex(function.deviceId())));
    device.numaNode().ifPresent(node -> into.putObject("numaNode").put("int", node));
    text(into, "rdmaDevice", Optional.of(device.name()));
    into.putObject("port").put("int", port.number());
    text(into, "netdev", port.netdevs().stream().findFirst());
    text(into, "driver", device.driver());
    text(into, "firmware", device.firmwareVersion());
    text(into, "role", Optional.of(port.role()));
    text(
        into, "linkLayer", Optional.of(port.linkLayer()).filter(l -> !l.equals(LinkLayer.UNKNOWN)));
    text(into, "state", Optional.of(port.state()).filter(s -> !s.equals(PortState.UNKNOWN)));
    if (port.isActive()) {
      port.capacity().ifPresent(bits -> into.putObject("rateMbps").put("int", bits / 1_000_000));
    }
    port.derivedMtu().ifPresent(mtu -> into.putObject("mtu").put("int", mtu));
    into.putObject("rail").put("bool", rails.isOnRail(port.id()));
    into.putObject("usable").put("bool", rails.use(port.id()).orElseThrow().isUsable());
    text(into, "health", Optional.ofNullable(health).map(report -> report.verdict(device.name())));
    if (CdiSpec.describes(offer)) {
      text(into, "cdiDevice", Optional.of(CdiSpec.KIND + "=" + offer.name()));
    }
    return entry;
  }

  private static void text(ObjectNode attributes, String name, Optional<?> value) {
    value.ifPresent(
        known -> attributes.putObject(name).put("string", Names.attributeValue(known.toString())));
  }

  private static Optional<String> hex(OptionalInt id) {
    return id.stream().mapToObj(known -> HexFormat.of().toHexDigits((short) known)).findAny();
  }
}
