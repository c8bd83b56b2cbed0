package io.rdmamap.json;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import io.rdmamap.device.PciFunction;
import io.rdmamap.qos.EtsClass;
import io.rdmamap.qos.HostQos;
import io.rdmamap.qos.NetdevQos;
import io.rdmamap.qos.PortQos;
import io.rdmamap.qos.RoceTraffic;
import io.rdmamap.settings.CgroupLimit;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.NetdevSettings;
import io.rdmamap.settings.PciHop;
import io.rdmamap.settings.PciSettings;
import io.rdmamap.settings.ProcessLimits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A host's settings, and its quality of service. */
final class SettingsForms {
  private static final Shape<PciSettings> PCI =
      new Shape<>(PciSettings.class)
          .custom(
              "function",
              pci -> DeviceForms.pci(Optional.of(pci.function())),
              DeviceForms::readPci);

  private SettingsForms() {}

  static void addTo(Forms forms) {
    forms.add(PCI);
    forms.add(new Shape<>(CgroupLimit.class));
    forms.add(new Shape<>(ProcessLimits.class));
    forms.add(
        new Shape<>(NetdevSettings.class).rename("name", "netdev").rename("portIds", "ports"));
    forms.write(PciHop.class, SettingsForms::hop);
    forms.add(
        new Shape<>(HostSettings.class)
            .reading("netdevs", json -> json.get("netdevs").required().list(NetdevSettings.class))
            .custom(
                "pciFunctions",
                all ->
                    Keys.of(
                        "pciFunctions",
                        Lists.transform(all.pciFunctions(), pci -> withPath(pci, all))),
                json -> json.get("pciFunctions").required().list(PciSettings.class)));

    forms.otherwise(EtsClass.Algorithm.UNKNOWN);
    forms.add(new Shape<>(EtsClass.class));
    forms.add(
        new Shape<>(PortQos.class)
            .portId(PortQos::portId)
            .custom("canForce", SettingsForms::forcing, SettingsForms::readCanForce));
    forms.add(
        new Shape<>(RoceTraffic.class)
            .portId(RoceTraffic::portId)
            .custom(
                "trafficClass",
                roce -> Keys.of("trafficClass", roce.trafficClass()).and("dscp", roce.dscp()),
                json -> json.get("trafficClass").optionalInt()));
    forms.add(new Shape<>(NetdevQos.class).reading("dscpToPriority", SettingsForms::readDscpMap));
    forms.add(HostQos.class, SettingsForms::qos, SettingsForms::readQos);
  }

  private static Keys withPath(PciSettings pci, HostSettings all) {
    boolean bridge = pci.kind() == PciSettings.Kind.BRIDGE;
    return PCI.write(pci).and("path", bridge ? List.of() : all.pathOf(pci.function()));
  }

  private static Keys hop(PciHop hop) {
    return Keys.of("lower", hop.lower().address())
        .and("upper", hop.upper().map(PciFunction::address))
        .and("current", hop.current())
        .and("best", hop.best());
  }

  private static Keys forcing(PortQos port) {
    String state = port.forcedTrafficClass().isPresent() ? "ON" : "OFF";
    return Keys.of(
        "forcing", port.canForce().map(can -> can ? state : "UNSUPPORTED").orElse("UNKNOWN"));
  }

  private static Optional<Boolean> readCanForce(Field port) {
    return switch (port.get("forcing").textOr("UNKNOWN")) {
      case "ON", "OFF" -> Optional.of(true);
      case "UNSUPPORTED" -> Optional.of(false);
      default -> Optional.empty();
    };
  }

  private static Keys qos(HostQos qos) {
    return Keys.of("netdevs", qos.netdevs().values())
        .and("ports", qos.ports().values())
        .and("traffic", qos.traffic())
        .and("problems", qos.problems());
  }

  private static HostQos readQos(Field json) {
    return HostQos.of(
        json.get("netdevs").required().list(NetdevQos.class),
        json.get("ports").list(PortQos.class),
        json.problems());
  }

  private static ImmutableSortedMap<Integer, Integer> readDscpMap(Field json) {
    Field map = json.get("dscpToPriority");
    Map<Integer, Integer> priorities = new HashMap<>();
    for (String dscp : map.keys()) {
      if (!dscp.matches("0|[1-9]\\d?")) {
        throw map.refusal("its keys must be DSCPs, from 0 to 63");
      }
      priorities.put(Integer.valueOf(dscp), map.get(dscp).integer());
    }
    return ImmutableSortedMap.copyOf(priorities);
  }
}
