package io.rdmamap.cli.internal.counter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.counter.Traffic;
import java.util.function.Function;

/** The command's names for the four traffic figures. */
final class TrafficNames {
  private TrafficNames() {}

  static <T> ImmutableMap<String, T> of(Traffic<T> traffic) {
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
