package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.counter.Traffic;
import java.util.function.Function;

/** The names for the four traffic figures. */
public final class TrafficNames {
  private TrafficNames() {}

  public static <T> ImmutableMap<String, T> of(Traffic<T> traffic) {
    return ImmutableMap.of(
        "rxBytes", traffic.rxBytes(),
        "txBytes", traffic.txBytes(),
        "rxPackets", traffic.rxPackets(),
        "txPackets", traffic.txPackets());
  }

  static <T> ObjectNode json(Traffic<T> traffic, Function<T, JsonNode> toJson) {
    return Json.object().setAll(Maps.transformValues(of(traffic), toJson::apply));
  }
}
