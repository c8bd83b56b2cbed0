package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterChange;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.PortDelta;
import io.rdmamap.counter.Scope;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What changed over one interval. */
public final class DeltaJson {
  private DeltaJson() {}

  /** Returns one line of {@code rdmamap watch}. */
  public static ObjectNode of(CounterDelta delta, List<Problem> problems, Optional<Scope> scope) {
    ObjectNode json = Json.merge(Json.object("time", Instant.now()), of(delta));
    json.set("problems", Json.problems(problems));
    scope.ifPresent(
        over -> json.set("totals", TotalsJson.of(delta.totals(over), DeltaJson::change)));
    return json;
  }

  static ObjectNode of(CounterDelta delta) {
    return Json.object(
        "seconds",
        Json.seconds(delta.elapsed()),
        "ports",
        Json.array(delta.ports(), DeltaJson::port),
        "devices",
        Json.array(
            delta.devices(),
            device -> Json.object("device", device.name(), "changes", changes(device.changes()))),
        "removedDevices",
        delta.removedDevices(),
        "missingDevices",
        delta.missingDevices());
  }

  private static ObjectNode port(PortDelta port) {
    return Json.object(
        "device", port.id().device(),
        "port", port.id().number(),
        "state", Json.known(port.later().state(), PortState.UNKNOWN),
        "traffic", TrafficNames.json(port.traffic(), DeltaJson::change),
        "rxUtilization", port.rxUtilization(),
        "txUtilization", port.txUtilization(),
        "changes", changes(port.changes()));
  }

  /** Leaves out what is known to have stood still, which is nearly everything. */
  private static ObjectNode changes(List<CounterChange> changes) {
    ObjectNode json = Json.object();
    for (CounterChange counter : changes) {
      Change change = counter.change();
      if (change.kind() == Change.Kind.INCREASE
          ? change.hasRisen()
          : change.kind() != Change.Kind.NOT_A_COUNTER) {
        json.set(counter.info().toString(), change(change));
      }
    }
    return json;
  }

  static JsonNode change(Change change) {
    return Json.object(
        "kind", change.kind(), "increase", change.increase(), "perSecond", change.perSecond());
  }
}
