package io.rdmamap.json;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.Maps;
import io.rdmamap.cable.BitErrors;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Cables;

/** Where the JSON of cables differs from their components. */
final class CableForms {
  private CableForms() {}

  static void addTo(Forms forms) {
    forms.add(
        new Shape<>(Cables.class)
            .custom(
                "nanos",
                all ->
                    Keys.of(
                        "nanos",
                        Maps.transformValues(
                            all.nanos(), nanos -> Clocks.written(all.clock(), nanos))),
                json -> json.get("nanos").map(nanos -> Clocks.nanos(clock(json), nanos)))
            .custom("clock", all -> Keys.of("boot", Clocks.name(all.clock())), CableForms::clock));
    forms.otherwise(Cable.State.UNKNOWN);
    forms.add(
        new Shape<>(BitErrors.class)
            .rename("elapsed", "seconds")
            .reading("rawRatioByLane", CableForms::byLane));
  }

  private static Object byLane(Field json) {
    Field lanes = json.get("rawRatioByLane");
    return lanes.as(
        all ->
            all.keys().stream()
                .collect(toImmutableMap(Integer::valueOf, lane -> all.get(lane).number())));
  }

  private static String clock(Field json) {
    return Clocks.read(json.get("boot")).toString();
  }
}
