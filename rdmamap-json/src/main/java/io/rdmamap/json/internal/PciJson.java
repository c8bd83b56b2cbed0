package io.rdmamap.json.internal;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A PCI function. Its address and NUMA node are keys of the device that it belongs to. */
public final class PciJson {
  private static final Pattern LINK = Pattern.compile("([0-9.E]{1,24}) GT/s x([0-9]{1,9})");

  private PciJson() {}

  static ObjectNode of(PciFunction pci) {
    return Json.object(
        "vendorId",
        id(pci.vendorId()),
        "deviceId",
        id(pci.deviceId()),
        "subsystemVendorId",
        id(pci.subsystemVendorId()),
        "subsystemDeviceId",
        id(pci.subsystemDeviceId()),
        "currentLink",
        pci.currentLink(),
        "maximumLink",
        pci.maximumLink(),
        "physicalFunction",
        pci.physicalFunction(),
        "virtualFunctionIndex",
        pci.virtualFunctionIndex(),
        "virtualFunctions",
        pci.virtualFunctions(),
        "driver",
        pci.driver(),
        "localCpus",
        pci.localCpus(),
        "hostBridge",
        pci.hostBridge(),
        "bridges",
        pci.bridges(),
        "innerBridges",
        pci.innerBridges());
  }

  static @Nullable PciFunction read(Field device) {
    if (!device.get("pciAddress").isPresent()) {
      return null;
    }
    Field json = device.get("pci");
    return PciFunction.builder(address(device.get("pciAddress")))
        .numaNode(device.get("numaNode").optionalInt())
        .vendorId(readId(json.get("vendorId")))
        .deviceId(readId(json.get("deviceId")))
        .subsystemVendorId(readId(json.get("subsystemVendorId")))
        .subsystemDeviceId(readId(json.get("subsystemDeviceId")))
        .currentLink(json.get("currentLink").textOrNull(PciJson::link))
        .maximumLink(json.get("maximumLink").textOrNull(PciJson::link))
        .physicalFunction(json.get("physicalFunction").textOrNull(PciAddress::parse))
        .virtualFunctionIndex(json.get("virtualFunctionIndex").optionalInt())
        .virtualFunctions(json.get("virtualFunctions").list(PciJson::address))
        .driver(json.get("driver").textOrNull())
        .localCpus(json.get("localCpus").list(Field::integer))
        .hostBridge(json.get("hostBridge").textOrNull())
        .bridges(json.get("bridges").list(PciJson::address))
        .innerBridges(json.get("innerBridges").list(PciJson::address))
        .build();
  }

  /** Spells a vendor's or device's ID as sysfs does. */
  public static Optional<String> id(OptionalInt id) {
    return id.stream().mapToObj(value -> String.format(Locale.ROOT, "0x%04x", value)).findFirst();
  }

  static OptionalInt readId(Field json) {
    return json.isPresent() ? OptionalInt.of(json.text(PciJson::hex)) : OptionalInt.empty();
  }

  private static int hex(String id) {
    checkArgument(
        id.matches("0x\\p{XDigit}{1,8}"), "expected an ID such as 0x15b3, not \"%s\"", id);
    return Integer.parseUnsignedInt(id.substring(2), 16);
  }

  private static PciAddress address(Field json) {
    return json.text(PciAddress::parse);
  }

  private static PciLink link(String text) {
    Matcher link = LINK.matcher(text);
    checkArgument(link.matches(), "expected a link such as 16.0 GT/s x16, not \"%s\"", text);
    return new PciLink(Double.parseDouble(link.group(1)), Integer.parseInt(link.group(2)));
  }
}
