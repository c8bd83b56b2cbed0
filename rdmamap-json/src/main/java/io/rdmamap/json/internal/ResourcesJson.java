package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.netlink.CmAddress;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.ConnectionState;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.OwnerTotals;
import io.rdmamap.netlink.PortSpace;
import io.rdmamap.netlink.QpState;
import io.rdmamap.netlink.QpType;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.ResourceCounts;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** Connections, queues and memory regions. */
public final class ResourcesJson {
  private ResourcesJson() {}

  public static ObjectNode connection(Connection id, List<String> devices, boolean merged) {
    boolean onOneDevice = !(merged && id.isWildcardListener());
    return with(
        id.owner(),
        Json.object(
            "device", Optional.of(id.device()).filter(unused -> onOneDevice),
            "devices", devices,
            "port", id.port(),
            "netdev", id.netdev(),
            "id", onOneDevice ? id.id() : Optional.empty(),
            "state", id.state(),
            "portSpace", id.portSpace(),
            "source", id.source(),
            "destination", id.destination(),
            "qpNumber", id.qpNumber(),
            "qpType", id.qpType()));
  }

  static ObjectNode connection(Connection id) {
    return connection(id, List.of(id.device()), false);
  }

  static Connection readConnection(Field json) {
    if (!json.get("device").isPresent() && json.get("devices").isPresent()) {
      throw json.refusal("it is a merged listener; write it without --merge");
    }
    return new Connection(
        json.get("device").text(),
        json.get("port").optionalInt(),
        json.get("netdev").optional(Field::text),
        json.get("id").optionalUnsigned(),
        code(json.get("state"), ConnectionState.known(), ConnectionState::of),
        code(json.get("portSpace"), PortSpace.known(), PortSpace::of),
        json.get("source").optional(at -> at.text(CmAddress::parse)),
        json.get("destination").optional(at -> at.text(CmAddress::parse)),
        json.get("qpNumber").optionalInt(),
        json.get("qpType").optional(t -> code(t, QpType.known(), QpType::of)),
        readOwner(json));
  }

  public static ObjectNode queuePair(QueuePair pair) {
    return with(
        pair.owner(),
        Json.object(
            "device", pair.device(),
            "port", pair.port(),
            "qpNumber", pair.number(),
            "type", pair.type(),
            "state", pair.state(),
            "remoteQpNumber", pair.remoteNumber(),
            "sendPsn", pair.sendPsn(),
            "receivePsn", pair.receivePsn(),
            "protectionDomain", pair.protectionDomain()));
  }

  static QueuePair readQueuePair(Field json) {
    return new QueuePair(
        json.get("device").text(),
        json.get("port").optionalInt(),
        json.get("qpNumber").integer(),
        code(json.get("type"), QpType.known(), QpType::of),
        code(json.get("state"), QpState.known(), QpState::of),
        json.get("remoteQpNumber").optionalInt(),
        json.get("sendPsn").optionalUnsigned(),
        json.get("receivePsn").optionalUnsigned(),
        json.get("protectionDomain").optionalUnsigned(),
        readOwner(json));
  }

  public static ObjectNode completionQueue(CompletionQueue queue) {
    return with(
        queue.owner(),
        Json.object(
            "device", queue.device(),
            "id", queue.id(),
            "depth", queue.depth(),
            "users", queue.users(),
            "context", queue.context()));
  }

  static CompletionQueue readCompletionQueue(Field json) {
    return new CompletionQueue(
        json.get("device").text(),
        json.get("id").optionalUnsigned(),
        json.get("depth").integer(),
        json.get("users").optionalUnsigned(),
        json.get("context").optionalUnsigned(),
        readOwner(json));
  }

  public static ObjectNode memoryRegion(MemoryRegion region) {
    return with(
        region.owner(),
        Json.object(
            "device", region.device(),
            "id", region.id(),
            "bytes", region.bytes(),
            "protectionDomain", region.protectionDomain()));
  }

  static MemoryRegion readMemoryRegion(Field json) {
    return new MemoryRegion(
        json.get("device").text(),
        json.get("id").optionalUnsigned(),
        json.get("bytes").unsigned(),
        json.get("protectionDomain").optionalUnsigned(),
        readOwner(json));
  }

  public static ObjectNode totals(OwnerTotals totals) {
    ObjectNode counts =
        Json.object(
            "connections", totals.connections(),
            "queuePairs", totals.queuePairs(),
            "queuePairsInError", totals.queuePairsInError(),
            "completionQueues", totals.completionQueues(),
            "completionEntries", totals.completionEntries(),
            "memoryRegions", totals.memoryRegions(),
            "registeredBytes", totals.registeredBytes());
    return with(totals.owner(), Json.object()).<ObjectNode>without("threadId").setAll(counts);
  }

  public static ObjectNode counts(ResourceCounts counts) {
    ObjectNode byKind = Json.object();
    counts.byKind().forEach((kind, count) -> byKind.set(kind, Json.value(count)));
    return Json.object("device", counts.device(), "counts", byKind);
  }

  private static ObjectNode with(Owner owner, ObjectNode object) {
    return object.setAll(
        Json.object(
            "pid", owner.pid(),
            "threadId", owner.threadId(),
            "command", owner.command(),
            "kernelModule", owner.kernelModule()));
  }

  private static Owner readOwner(Field json) {
    if (!json.get("pid").isPresent()) {
      return json.get("kernelModule")
          .optional(Field::text)
          .map(Owner::kernel)
          .orElse(Owner.unknown());
    }
    int pid = json.get("pid").integer();
    String command = json.get("command").textOrNull();
    return (command == null ? Owner.process(pid) : Owner.process(pid, command))
        .withThread(json.get("threadId").optionalInt().orElse(pid));
  }

  private static <T> T code(Field json, List<T> known, IntFunction<T> byCode) {
    String name = json.text();
    if (name.matches("UNKNOWN_[0-9]{1,10}")) {
      return byCode.apply(Integer.parseInt(name.substring("UNKNOWN_".length())));
    }
    return known.stream()
        .filter(each -> each.toString().equals(name))
        .findFirst()
        .orElseThrow(() -> json.unexpected("one of " + known));
  }
}
