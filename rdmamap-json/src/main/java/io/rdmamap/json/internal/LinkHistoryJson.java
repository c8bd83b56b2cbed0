package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.health.LinkHistory.Link;
import java.time.Instant;
import java.time.format.DateTimeParseException;

/** What earlier health checks saw of the links. */
final class LinkHistoryJson {
  private LinkHistoryJson() {}

  static ObjectNode of(LinkHistory history) {
    return Json.object(
        "bootId",
        history.bootId(),
        "linkHistory",
        Json.array(history.links(), LinkHistoryJson::link));
  }

  static LinkHistory read(Field json) {
    return LinkHistory.of(
        json.get("bootId").textOrNull(),
        json.get("linkHistory").required().list(LinkHistoryJson::readLink));
  }

  private static ObjectNode link(Link link) {
    ObjectNode counts = Json.object();
    link.counts().forEach(counts::put);
    return Json.object(
        "device", link.portId().device(),
        "port", link.portId().number(),
        "active", link.active(),
        "counts", counts,
        "flaps", link.flaps(),
        "lastFlap", link.lastFlap(),
        "lastSeen", link.lastSeen(),
        "rises", Json.array(link.rises(), LinkHistoryJson::rise));
  }

  private static ObjectNode rise(LinkHistory.Rise rise) {
    return Json.object(
        "counter", rise.counter(), "from", rise.from(), "to", rise.to(), "amount", rise.amount());
  }

  private static LinkHistory.Rise readRise(Field json) {
    return new LinkHistory.Rise(
        json.get("counter").text(),
        instant(json.get("from")),
        instant(json.get("to")),
        json.get("amount").unsigned());
  }

  private static Link readLink(Field json) {
    Field counts = json.get("counts");
    return new Link(
        Json.readPortId(json),
        json.get("active").isTrue(),
        Maps.toMap(counts.keys(), key -> counts.get(key).signed()),
        json.get("flaps").unsigned(),
        json.get("lastFlap").optional(LinkHistoryJson::instant),
        json.get("lastSeen").optional(LinkHistoryJson::instant),
        json.get("rises").list(LinkHistoryJson::readRise));
  }

  private static Instant instant(Field json) {
    try {
      return Instant.parse(json.text());
    } catch (DateTimeParseException e) {
      throw json.unexpected("a time such as 2026-01-31T12:00:00Z");
    }
  }
}
