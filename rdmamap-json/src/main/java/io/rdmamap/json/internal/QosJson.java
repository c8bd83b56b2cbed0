package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.device.GidType;
import io.rdmamap.qos.EtsClass;
import io.rdmamap.qos.HostQos;
import io.rdmamap.qos.NetdevQos;
import io.rdmamap.qos.PortQos;
import io.rdmamap.qos.RoceTraffic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Quality of service. The {@code traffic} follows from the rest, and is not read back. */
public final class QosJson {
  private QosJson() {}

  static ObjectNode of(HostQos qos) {
    return of(qos, qos.traffic());
  }

  /** Returns the settings, with the traffic as the caller followed it. */
  public static ObjectNode of(HostQos qos, List<RoceTraffic> traffic) {
    return Json.object(
        "netdevs", Json.array(qos.netdevs().values(), QosJson::netdev),
        "ports", Json.array(qos.ports().values(), QosJson::port),
        "traffic", Json.array(traffic, QosJson::traffic),
        "problems", Json.problems(qos.problems()));
  }

  static HostQos read(Field json) {
    return HostQos.of(
        json.get("netdevs").required().list(QosJson::readNetdev),
        json.get("ports").list(QosJson::readPort),
        Json.readProblems(json));
  }

  private static ObjectNode netdev(NetdevQos qos) {
    ObjectNode dscps = Json.object();
    qos.dscpToPriority().forEach((dscp, priority) -> dscps.put(dscp.toString(), priority));
    return Json.object(
        "netdev", qos.netdev(),
        "whyNoDcb", qos.whyNoDcb(),
        "managedByFirmware", qos.managedByFirmware(),
        "pfcPriorities", qos.pfcPriorities(),
        "pfcDelay", qos.pfcDelay(),
        "globalPause", qos.globalPause(),
        "trust", qos.trust(),
        "dscpToPriority", dscps,
        "defaultPriority", qos.defaultPriority(),
        "rocePriority", qos.rocePriority(),
        "etsClasses", Json.array(qos.etsClasses(), QosJson::etsClass),
        "ecnNotifyPriorities", qos.ecnNotifyPriorities(),
        "ecnReactPriorities", qos.ecnReactPriorities(),
        "cnpDscp", qos.cnpDscp(),
        "cnpPriority", qos.cnpPriority());
  }

  private static NetdevQos readNetdev(Field json) {
    NetdevQos.Builder qos = NetdevQos.builder(json.get("netdev").text());
    json.get("whyNoDcb").optional(Field::text).ifPresent(qos::whyNoDcb);
    json.get("managedByFirmware").optional(Field::isTrue).ifPresent(qos::managedByFirmware);
    numbers(json.get("pfcPriorities")).ifPresent(qos::pfcPriorities);
    json.get("pfcDelay").optionalInt().ifPresent(qos::pfcDelay);
    json.get("globalPause")
        .optional(pause -> pause.constant(NetdevQos.GlobalPause.class))
        .ifPresent(qos::globalPause);
    json.get("trust")
        .optional(trust -> trust.constant(NetdevQos.Trust.class))
        .ifPresent(qos::trust);
    Field map = json.get("dscpToPriority");
    Map<Integer, Integer> dscps = new HashMap<>();
    for (String dscp : map.keys()) {
      if (!dscp.matches("0|[1-9]\\d?")) {
        throw map.refusal("its keys must be DSCPs, from 0 to 63");
      }
      dscps.put(Integer.valueOf(dscp), map.get(dscp).integer());
    }
    json.get("defaultPriority").optionalInt().ifPresent(qos::defaultPriority);
    json.get("rocePriority").optionalInt().ifPresent(qos::rocePriority);
    numbers(json.get("ecnNotifyPriorities")).ifPresent(qos::ecnNotifyPriorities);
    numbers(json.get("ecnReactPriorities")).ifPresent(qos::ecnReactPriorities);
    json.get("cnpDscp").optionalInt().ifPresent(qos::cnpDscp);
    json.get("cnpPriority").optionalInt().ifPresent(qos::cnpPriority);
    return qos.dscpToPriority(dscps)
        .etsClasses(json.get("etsClasses").list(QosJson::readEtsClass))
        .build();
  }

  private static Optional<List<Integer>> numbers(Field json) {
    return json.optional(list -> list.list(Field::integer));
  }

  private static ObjectNode etsClass(EtsClass ets) {
    return Json.object(
        "number", ets.number(),
        "priorities", ets.priorities(),
        "algorithm", ets.algorithm(),
        "percent", ets.percent(),
        "maxBitsPerSecond", ets.maxBitsPerSecond());
  }

  private static EtsClass readEtsClass(Field json) {
    return EtsClass.of(
        json.get("number").integer(),
        json.get("priorities").list(Field::integer),
        json.get("algorithm").constantOr(EtsClass.Algorithm.UNKNOWN),
        json.get("percent").integer(),
        json.get("maxBitsPerSecond").optionalUnsigned());
  }

  private static ObjectNode port(PortQos qos) {
    return Json.object(
        "device", qos.portId().device(),
        "port", qos.portId().number(),
        "netdevs", qos.netdevs(),
        "vlanTagged", qos.vlanTagged(),
        "forcing", qos.forcing(),
        "forcedTrafficClass", qos.forcedTrafficClass(),
        "cmTrafficClass", qos.cmTrafficClass(),
        "cmGidType", qos.cmGidType().map(GidType::toString));
  }

  private static PortQos readPort(Field json) {
    PortQos.Builder qos =
        PortQos.builder(Json.readPortId(json))
            .netdevs(json.get("netdevs").list(Field::text))
            .vlanTagged(json.get("vlanTagged").isTrue())
            .forcing(json.get("forcing").constantOr(PortQos.Forcing.UNKNOWN));
    json.get("forcedTrafficClass").optionalInt().ifPresent(qos::forcedTrafficClass);
    json.get("cmTrafficClass").optionalInt().ifPresent(qos::cmTrafficClass);
    json.get("cmGidType").optional(type -> type.text(GidType::of)).ifPresent(qos::cmGidType);
    return qos.build();
  }

  static ObjectNode traffic(RoceTraffic traffic) {
    return Json.object(
        "device", traffic.portId().device(),
        "port", traffic.portId().number(),
        "netdev", traffic.netdev(),
        "origin", traffic.origin(),
        "trafficClass", traffic.trafficClass(),
        "dscp", traffic.dscp(),
        "priority", traffic.priority(),
        "lossless", traffic.lossless(),
        "explanation", traffic.explanation());
  }
}
