package io.rdmamap.json.internal;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.Symptom;
import java.util.OptionalInt;

/** What a counter means, for the few that the reader's catalogue would describe otherwise. */
final class CounterInfoJson {
  private CounterInfoJson() {}

  static ObjectNode of(CounterInfo info) {
    return Json.object(
        "description",
        info.description(),
        "kind",
        info.kind(),
        "unit",
        info.unit(),
        "category",
        info.category(),
        "symptom",
        info.symptom(),
        "bits",
        info.bits(),
        "canWrap",
        info.canWrap(),
        "countsWholeLink",
        info.countsWholeLink(),
        "ceiling",
        Hidden.get(CounterInfo.class, info, "ceiling"));
  }

  static CounterInfo read(Field json, CounterInfo named) {
    Object info = Hidden.create(CounterInfo.class, "builder", named.group(), named.name());
    json.get("description").optional(Field::text).ifPresent(text -> set(info, "description", text));
    set(info, "kind", json.get("kind").constant(CounterInfo.Kind.class));
    set(info, "unit", json.get("unit").constantOr(CounterInfo.Unit.UNKNOWN));
    set(info, "category", json.get("category").constantOr(CounterInfo.Category.OTHER));
    json.get("symptom")
        .optional(symptom -> symptom.constant(Symptom.class))
        .ifPresent(symptom -> set(info, "symptom", symptom));
    OptionalInt bits = json.get("bits").optionalInt();
    boolean canWrap = json.get("canWrap").isTrue();
    int width = bits.orElse(canWrap ? 0 : Long.SIZE);
    checkArgument(width >= 1 && width <= Long.SIZE, "bits must be from 1 to 64");
    bits.ifPresent(number -> set(info, "bits", number));
    set(info, "canWrap", canWrap);
    set(info, "countsWholeLink", json.get("countsWholeLink").isTrue());
    set(info, "ceiling", json.get("ceiling").unsigned());
    return (CounterInfo) Hidden.get(info.getClass().getSuperclass(), info, "build");
  }

  private static void set(Object builder, String property, Object value) {
    Hidden.call(builder.getClass().getSuperclass(), builder, property, value);
  }
}
