package io.rdmamap.json;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.rdmamap.device.Bond;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.Gid;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.GidType;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Inventories, and what they are made of. */
final class DeviceForms {
  /** The name of each open set's member for what is absent or unreadable. */
  private static final String UNKNOWN = "UNKNOWN";

  private static final Pattern LINK = Pattern.compile("([0-9.E]{1,24}) GT/s x([0-9]{1,9})");

  private DeviceForms() {}

  static void addTo(Forms forms) {
    forms.text(PortId.class, PortId::parse);
    forms.text(Guid.class, Guid::parse);
    forms.text(Gid.class, Gid::parse);
    forms.text(PciAddress.class, PciAddress::parse);
    forms.text(PciLink.class, DeviceForms::link);
    forms.text(LinkRate.class, LinkRate::parse);
    forms.text(PortState.class, PortState::of);
    forms.text(PhysicalState.class, PhysicalState::of);
    forms.text(NodeType.class, NodeType::of);
    forms.text(LinkLayer.class, LinkLayer::of);
    forms.text(GidType.class, GidType::of);
    forms.otherwise(PortRole.PHYSICAL);
    forms.otherwise(Bond.MemberState.UNKNOWN);
    forms.add(new Shape<>(Bond.class));
    forms.add(new Shape<>(Bond.Member.class));
    forms.add(
        new Shape<>(GidEntry.class)
            .custom(
                "type",
                entry ->
                    Keys.of("type", known(entry.type(), GidType.UNKNOWN))
                        .and("ipAddress", entry.ipAddress()),
                json -> GidType.of(json.get("type").textOr(UNKNOWN))));
    forms.add(
        new Shape<>(CharDevice.class)
            .custom(
                "name",
                node -> Keys.of("path", node.path()),
                json -> json.get("path").text().replaceFirst("(?s)^.*/", ""))
            .rename("isPresent", "present")
            .rename("isMissing", "missing"));
    forms.add(Problem.class, new Shape<>(Problem.class)::write, DeviceForms::readProblem);
    forms.add(PciFunction.class, pci -> pci(Optional.of(pci)), DeviceForms::readPci);
    forms.add(device());
    forms.add(
        RdmaPort.class,
        port -> Keys.of("device", port.id().device()).and(port(port)),
        json -> port(json.get("device").text(), PortRole.PHYSICAL).read(json));
    forms.add(
        Inventory.class,
        all -> Keys.of("devices", all.devices()).and("problems", all.problems()),
        json ->
            Inventory.of(json.get("devices").required().list(RdmaDevice.class), json.problems()));
    forms.write(InventoryChange.class, DeviceForms::change);
  }

  private static Shape<RdmaDevice> device() {
    return new Shape<>(RdmaDevice.class)
        .custom(
            "nodeType",
            device -> name("nodeType", device.nodeType(), device.nodeType().code(), NodeType::of),
            json -> readName(json, "nodeType", NodeType::of, NodeType::of))
        .custom(
            "pciFunction",
            device -> pci(device.pciFunction()),
            json -> json.get("pciAddress").optional(address -> readPci(json)))
        .custom(
            "ports",
            device -> Keys.of("ports", Lists.transform(device.ports(), DeviceForms::port)),
            DeviceForms::readPorts);
  }

  private static ImmutableList<RdmaPort> readPorts(Field device) {
    // 0.1.0 wrote no roles.
    boolean virtual = device.get("pci").get("physicalFunction").isPresent();
    Shape<RdmaPort> shape =
        port(device.get("name").text(), virtual ? PortRole.VIRTUAL_FUNCTION : PortRole.PHYSICAL);
    return device.get("ports").required().list(shape::read);
  }

  private static Keys port(RdmaPort port) {
    return port(port.id().device(), port.role()).write(port);
  }

  private static Shape<RdmaPort> port(String device, PortRole usual) {
    return new Shape<>(RdmaPort.class)
        .custom(
            "id",
            port -> Keys.of("number", port.number()),
            json -> new PortId(device, json.get("number").integer()))
        .custom("state", port -> states(port.state(), port.physicalState()), DeviceForms::readState)
        .custom("physicalState", port -> new Keys(), DeviceForms::readPhysicalState)
        .custom(
            "linkLayer",
            port -> Keys.of("linkLayer", known(port.linkLayer(), LinkLayer.UNKNOWN)),
            json -> LinkLayer.of(json.get("linkLayer").textOr(UNKNOWN)))
        .custom("rate", port -> rate(port.rate()), DeviceForms::readRate)
        .custom(
            "role",
            port -> Keys.of("role", port.role()).and("capacity", port.capacity()),
            json -> json.get("role").constantOr(usual))
        .custom(
            "derivedMtu",
            port ->
                Keys.of("mtu", port.derivedMtu()).and("mtuDerived", port.derivedMtu().isPresent()),
            json -> json.get("mtu").optionalInt());
  }

  /** The address and the NUMA node are keys of whatever the function belongs to. */
  static Keys pci(Optional<PciFunction> function) {
    return Keys.of("pciAddress", function.map(PciFunction::address))
        .and("numaNode", function.map(PciFunction::numaNode))
        .and(
            "pci",
            function.map(pci -> pciDetails().write(pci).without("address").without("numaNode")));
  }

  static PciFunction readPci(Field owner) {
    return pciDetails()
        .reading("address", json -> owner.get("pciAddress").as(PciAddress.class))
        .reading("numaNode", json -> owner.get("numaNode").optionalInt())
        .read(owner.get("pci"));
  }

  private static Shape<PciFunction> pciDetails() {
    Shape<PciFunction> shape = new Shape<>(PciFunction.class);
    Map<String, Function<PciFunction, OptionalInt>> inHex =
        Map.of(
            "vendorId",
            PciFunction::vendorId,
            "deviceId",
            PciFunction::deviceId,
            "subsystemVendorId",
            PciFunction::subsystemVendorId,
            "subsystemDeviceId",
            PciFunction::subsystemDeviceId);
    inHex.forEach(
        (key, id) ->
            shape.custom(
                key,
                pci -> Keys.of(key, id(id.apply(pci))),
                json -> json.get(key).as(DeviceForms::readId)));
    return shape;
  }

  private static @Nullable String id(OptionalInt id) {
    return id.isEmpty() ? null : String.format(Locale.ROOT, "0x%04x", id.getAsInt());
  }

  private static OptionalInt readId(Field json) {
    if (!json.isPresent()) {
      return OptionalInt.empty();
    }
    String id = json.text();
    checkArgument(
        id.matches("0x\\p{XDigit}{1,8}"), "expected an ID such as 0x15b3, not \"%s\"", id);
    return OptionalInt.of(Integer.parseUnsignedInt(id.substring(2), 16));
  }

  private static PciLink link(String text) {
    Matcher link = LINK.matcher(text);
    checkArgument(link.matches(), "expected a link such as 16.0 GT/s x16, not \"%s\"", text);
    return new PciLink(Double.parseDouble(link.group(1)), Integer.parseInt(link.group(2)));
  }

  /** What 0.1.0 did not write follows from the path. */
  private static Problem readProblem(Field json) {
    Problem.Kind kind = json.get("kind").constantOr(Problem.Kind.FAILED);
    Problem usual = Problem.of(kind, json.get("path").text(), json.get("message").text());
    return new Problem(
        usual.path(),
        usual.message(),
        kind,
        json.get("aspect").isPresent()
            ? json.get("aspect").constantOr(Problem.Aspect.OTHER)
            : usual.aspect(),
        json.get("device").optional(Field::text).or(usual::device),
        json.get("port").isPresent() ? OptionalInt.of(json.portId().number()) : usual.port(),
        json.get("item").optional(Field::text).or(usual::item));
  }

  /** Leaves out the whole devices on either side of the change. */
  private static Keys change(InventoryChange change) {
    return Keys.of("kind", change.kind())
        .and("device", change.device())
        .and("port", change.portId().map(PortId::number))
        .and("state", change.laterPort().map(RdmaPort::state))
        .and("earlier", change.earlierValue())
        .and("later", change.laterValue())
        .and("gid", change.laterGid().or(change::earlierGid))
        .and("message", change.toString());
  }

  static Keys states(PortState state, PhysicalState physical) {
    return name("state", state, state.code(), PortState::of)
        .and(name("physicalState", physical, physical.code(), PhysicalState::of));
  }

  static PortState readState(Field port) {
    return readName(port, "state", PortState::of, PortState::of);
  }

  static PhysicalState readPhysicalState(Field port) {
    return readName(port, "physicalState", PhysicalState::of, PhysicalState::of);
  }

  static Keys rate(Optional<LinkRate> rate) {
    return Keys.of("bitsPerSecond", rate.map(LinkRate::bitsPerSecond))
        .and("width", rate.map(LinkRate::width))
        .and("speed", rate.flatMap(LinkRate::speed));
  }

  static Optional<LinkRate> readRate(Field port) {
    OptionalInt width = port.get("width").optionalInt();
    Optional<String> speed = port.get("speed").optional(Field::text);
    return port.get("bitsPerSecond").optional(bits -> new LinkRate(bits.unsigned(), width, speed));
  }

  /** Returns an open name, or null in place of its set's {@code UNKNOWN}. */
  static @Nullable Object known(Object name, Object unknown) {
    return name.equals(unknown) ? null : name;
  }

  /** Writes an open name, with the kernel's code beside it where the name does not imply that. */
  private static Keys name(String key, Object value, OptionalInt code, Function<String, ?> byName) {
    Keys json = Keys.of(key, known(value, byName.apply(UNKNOWN)));
    return byName.apply(value.toString()).equals(value) ? json : json.and(key + "Code", code);
  }

  private static <T> T readName(
      Field json, String key, Function<String, T> byName, BiFunction<Integer, String, T> byCode) {
    String name = json.get(key).textOr(UNKNOWN);
    return json.get(key + "Code")
        .optional(code -> byCode.apply(code.integer(), name))
        .orElseGet(() -> byName.apply(name));
  }
}
