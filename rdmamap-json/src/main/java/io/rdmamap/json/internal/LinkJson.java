package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortState;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A port's states and rate, which inventories and counter snapshots both hold. */
final class LinkJson {
  private LinkJson() {}

  static ObjectNode states(PortState state, PhysicalState physical) {
    ObjectNode json = Json.object();
    putName(json, "state", state, state.code(), PortState::of);
    putName(json, "physicalState", physical, physical.code(), PhysicalState::of);
    return json;
  }

  static PortState readState(Field port) {
    return readName(port, "state", PortState::of, PortState::of);
  }

  static PhysicalState readPhysicalState(Field port) {
    return readName(port, "physicalState", PhysicalState::of, PhysicalState::of);
  }

  static ObjectNode rate(Optional<LinkRate> rate) {
    return Json.object(
        "bitsPerSecond", rate.map(LinkRate::bitsPerSecond),
        "width", rate.map(LinkRate::width),
        "speed", rate.flatMap(LinkRate::speed));
  }

  static @Nullable LinkRate readRate(Field port) {
    Field bits = port.get("bitsPerSecond");
    if (!bits.isPresent()) {
      return null;
    }
    String speed = port.get("speed").optional(Field::text).orElse("");
    String lanes =
        port.get("width").optional(width -> " (" + width.integer() + "X " + speed + ")").orElse("");
    return LinkRate.parse(
        BigDecimal.valueOf(bits.unsigned(), 9).toPlainString() + " Gb/sec" + lanes);
  }

  /** Writes an open name, with the kernel's code beside it where the name does not imply that. */
  static <T> void putName(
      ObjectNode json, String key, T value, OptionalInt code, Function<String, T> byName) {
    json.set(key, Json.value(Json.known(value, byName.apply(Json.UNKNOWN))));
    if (!byName.apply(value.toString()).equals(value)) {
      json.set(key + "Code", Json.value(code));
    }
  }

  static <T> T readName(
      Field json, String key, Function<String, T> byName, BiFunction<Integer, String, T> byCode) {
    String name = json.get(key).optional(Field::text).orElse(Json.UNKNOWN);
    return json.get(key + "Code")
        .optional(code -> byCode.apply(code.integer(), name))
        .orElseGet(() -> byName.apply(name));
  }
}
