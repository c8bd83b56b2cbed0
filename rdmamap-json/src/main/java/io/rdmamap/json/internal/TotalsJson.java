package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import io.rdmamap.counter.Total;
import io.rdmamap.counter.Totals;
import java.util.List;
import java.util.function.Function;

/** Totals of readings or of changes, for programs. */
public final class TotalsJson {
  private TotalsJson() {}

  public static <T> ArrayNode of(List<Totals<T>> totals, Function<T, JsonNode> toJson) {
    Function<Total<T>, JsonNode> total =
        sum ->
            Json.object(
                "value",
                toJson.apply(sum.value()),
                "missing",
                sum.missing(),
                "saturated",
                sum.saturated(),
                "missingDevices",
                sum.missingDevices());
    return Json.array(
        totals,
        sums -> {
          ObjectNode counters = Json.object();
          sums.counters()
              .forEach(
                  (info, sum) -> {
                    // hfi1 counts flits where other drivers count words, under the same name.
                    String name =
                        counters.has(info.toString())
                            ? info + " (" + Ascii.toLowerCase(info.unit().name()) + ")"
                            : info.toString();
                    counters.set(name, total.apply(sum));
                  });
          return Json.object(
              "name",
              sums.name(),
              "ports",
              sums.portIds(),
              "traffic",
              TrafficNames.json(sums.traffic(), total),
              "counters",
              counters);
        });
  }
}
