package io.rdmamap.cli.internal.resource;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.OwnerTotals;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.ResourceCounts;
import java.util.List;
import java.util.Optional;

/** The JSON of connections and queues. */
final class ResourcesJson {
  private ResourcesJson() {}

  static ObjectNode connection(Connection id, List<String> devices, boolean merged) {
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

  static ObjectNode queuePair(QueuePair pair) {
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

  static ObjectNode completionQueue(CompletionQueue queue) {
    return with(
        queue.owner(),
        Json.object(
            "device", queue.device(),
            "id", queue.id(),
            "depth", queue.depth(),
            "users", queue.users(),
            "context", queue.context()));
  }

  static ObjectNode memoryRegion(MemoryRegion region) {
    return with(
        region.owner(),
        Json.object(
            "device", region.device(),
            "id", region.id(),
            "bytes", region.bytes(),
            "protectionDomain", region.protectionDomain()));
  }

  static ObjectNode totals(OwnerTotals totals) {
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

  static ObjectNode counts(ResourceCounts counts) {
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
}
