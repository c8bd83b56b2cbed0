package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.placement.Subnet;
import io.rdmamap.settings.CgroupLimit;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import io.rdmamap.settings.NetdevSettings;
import io.rdmamap.settings.PciHop;
import io.rdmamap.settings.PciSettings;
import io.rdmamap.settings.ProcessLimits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A host's settings. */
final class SettingsJson {
  private SettingsJson() {}

  static ObjectNode of(HostSettings settings) {
    return Json.object(
        "netdevs", Json.array(settings.netdevs(), SettingsJson::netdev),
        "pciFunctions", Json.array(settings.pciFunctions(), each -> pci(each, settings)),
        "process", settings.process().map(SettingsJson::process),
        "namespaceMode", settings.namespaceMode(),
        "peerMemory", settings.peerMemory(),
        "virtualMachine", settings.virtualMachine(),
        "bootId", settings.bootId(),
        "showsDeviceNodes", settings.showsDeviceNodes(),
        "problems", Json.problems(settings.problems()));
  }

  static HostSettings read(Field json) {
    return HostSettings.builder()
        .netdevs(json.get("netdevs").required().list(SettingsJson::readNetdev))
        .pciFunctions(json.get("pciFunctions").required().list(SettingsJson::readPci))
        .process(json.get("process").optional(SettingsJson::readProcess).orElse(null))
        .namespaceMode(
            json.get("namespaceMode").optional(f -> f.constant(NamespaceMode.class)).orElse(null))
        .peerMemory(flag(json.get("peerMemory")))
        .virtualMachine(flag(json.get("virtualMachine")))
        .bootId(json.get("bootId").textOrNull())
        .showsDeviceNodes(json.get("showsDeviceNodes").isTrue())
        .problems(Json.readProblems(json))
        .build();
  }

  private static ObjectNode netdev(NetdevSettings netdev) {
    ObjectNode arp = Json.object();
    netdev.arp().forEach(arp::put);
    return Json.object(
        "netdev", netdev.name(),
        "ports", netdev.portIds(),
        "mtu", netdev.mtu(),
        "operationalState", netdev.operationalState(),
        "carrier", netdev.carrier(),
        "carrierChanges", netdev.carrierChanges(),
        "bitsPerSecond", netdev.bitsPerSecond(),
        "subnets", netdev.subnets(),
        "arp", arp);
  }

  private static NetdevSettings readNetdev(Field json) {
    Field arp = json.get("arp");
    return NetdevSettings.builder(json.get("netdev").text())
        .portIds(json.get("ports").list(port -> port.text(PortId::parse)))
        .mtu(json.get("mtu").optionalInt())
        .operationalState(json.get("operationalState").textOrNull())
        .carrier(flag(json.get("carrier")))
        .carrierChanges(json.get("carrierChanges").optionalUnsigned())
        .bitsPerSecond(json.get("bitsPerSecond").optionalUnsigned())
        .subnets(json.get("subnets").list(subnet -> subnet.text(Subnet::parse)))
        .arp(Maps.toMap(arp.keys(), key -> arp.get(key).integer()))
        .build();
  }

  private static ObjectNode pci(PciSettings each, HostSettings settings) {
    PciFunction function = each.function();
    List<PciHop> path =
        each.kind() == PciSettings.Kind.BRIDGE ? List.of() : settings.pathOf(function);
    return Json.object(
        "kind", each.kind(),
        "pciAddress", function.address(),
        "numaNode", function.numaNode(),
        "pci", PciJson.of(function),
        "classCode", each.classCode(),
        "totalVirtualFunctions", each.totalVirtualFunctions(),
        "iommuGroup", each.iommuGroup(),
        "iommuType", each.iommuType(),
        "acsControl", each.acsControl(),
        "path", Json.array(path, SettingsJson::hop));
  }

  private static ObjectNode hop(PciHop hop) {
    return Json.object(
        "lower", hop.lower().address(),
        "upper", hop.upper().map(PciFunction::address),
        "current", hop.current(),
        "best", hop.best());
  }

  private static PciSettings readPci(Field json) {
    PciFunction function = PciJson.read(json);
    if (function == null) {
      throw json.get("pciAddress").unexpected("an address");
    }
    return PciSettings.builder(json.get("kind").constant(PciSettings.Kind.class), function)
        .classCode(json.get("classCode").optionalInt())
        .totalVirtualFunctions(json.get("totalVirtualFunctions").optionalInt())
        .iommuGroup(json.get("iommuGroup").optionalInt())
        .iommuType(json.get("iommuType").textOrNull())
        .acsControl(json.get("acsControl").optionalInt())
        .build();
  }

  private static ObjectNode process(ProcessLimits process) {
    return Json.object(
        "pid", process.pid(),
        "lockedMemory", process.lockedMemory(),
        "hardLockedMemory", process.hardLockedMemory(),
        "pinnedMemory", process.pinnedMemory(),
        "mayLockAnyMemory", process.mayLockAnyMemory(),
        "cgroup", process.cgroup(),
        "cgroupLimits", Json.array(process.cgroupLimits(), SettingsJson::limit));
  }

  private static ProcessLimits readProcess(Field json) {
    return ProcessLimits.builder()
        .pid(json.get("pid").optionalUnsigned())
        .lockedMemory(json.get("lockedMemory").optionalUnsigned())
        .hardLockedMemory(json.get("hardLockedMemory").optionalUnsigned())
        .pinnedMemory(json.get("pinnedMemory").optionalUnsigned())
        .mayLockAnyMemory(flag(json.get("mayLockAnyMemory")))
        .cgroup(json.get("cgroup").textOrNull())
        .cgroupLimits(json.get("cgroupLimits").list(SettingsJson::readLimit))
        .build();
  }

  private static ObjectNode limit(CgroupLimit limit) {
    return Json.object(
        "cgroup", limit.cgroup(),
        "device", limit.device(),
        "resource", limit.resource(),
        "limit", limit.limit(),
        "used", limit.used());
  }

  private static CgroupLimit readLimit(Field json) {
    return CgroupLimit.of(
        json.get("cgroup").text(),
        json.get("device").text(),
        json.get("resource").text(),
        json.get("limit").signed(),
        json.get("used").optionalUnsigned());
  }

  private static @Nullable Boolean flag(Field json) {
    return json.optional(Field::isTrue).orElse(null);
  }
}
