package io.rdmamap.cli.internal.resource;

import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.cli.internal.output.Units;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.OwnerTotals;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.ResourceCounts;
import java.util.List;
import java.util.OptionalDouble;

/** The tables of {@code rdmamap queues}. */
final class QueuesText {
  private QueuesText() {}

  /** Prints the tables that have rows, and returns whether there were any. */
  static boolean print(QueuesCommand.Shown shown, boolean summary, Output output) {
    List<Table> tables =
        summary
            ? List.of(processes(shown.totals()), devices(shown.counts()))
            : List.of(
                processes(shown.totals()),
                queuePairs(shown.queuePairs()),
                completionQueues(shown.completionQueues()));
    List<Table> filled = tables.stream().filter(table -> !table.isEmpty()).toList();
    for (Table table : filled) {
      output.gap();
      table.print(output);
    }
    return !filled.isEmpty();
  }

  private static Table processes(List<OwnerTotals> all) {
    var table =
        new Table(
            "PROCESS",
            ">CM IDS",
            ">QPS",
            ">IN ERROR",
            ">CQS",
            ">CQ ENTRIES",
            ">MRS",
            ">REGISTERED");
    for (OwnerTotals totals : all) {
      table.row(
          totals.owner(),
          totals.connections(),
          totals.queuePairs(),
          marked(totals.queuePairsInError(), totals.queuePairsInError() > 0),
          totals.completionQueues(),
          totals.completionEntries(),
          totals.memoryRegions(),
          Units.scaled(OptionalDouble.of((double) totals.registeredBytes()), "B"));
    }
    return table;
  }

  private static Table devices(List<ResourceCounts> all) {
    var table =
        new Table("DEVICE", ">CM IDS", ">QPS", ">CQS", ">MRS", ">PDS", ">SRQS", ">CONTEXTS");
    for (ResourceCounts counts : all) {
      table.row(
          counts.device(),
          counts.count("cm_id"),
          counts.count("qp"),
          counts.count("cq"),
          counts.count("mr"),
          counts.count("pd"),
          counts.count("srq"),
          counts.count("ctx"));
    }
    return table;
  }

  private static Table queuePairs(List<QueuePair> all) {
    var table = new Table("PROCESS", "DEVICE", ">QP", "TYPE", "STATE", ">PEER QP");
    for (QueuePair pair : all) {
      table.row(
          pair.owner(),
          pair.device() + (pair.port().isPresent() ? "/" + pair.port().getAsInt() : ""),
          pair.number(),
          pair.type(),
          marked(pair.state(), pair.isInError()),
          pair.remoteNumber());
    }
    return table;
  }

  private static Table completionQueues(List<CompletionQueue> all) {
    var table = new Table("PROCESS", "DEVICE", ">CQ", ">DEPTH", ">USERS");
    all.forEach(cq -> table.row(cq.owner(), cq.device(), cq.id(), cq.depth(), cq.users()));
    return table;
  }

  private static Table.Cell marked(Object value, boolean bad) {
    return new Table.Cell(value.toString(), bad ? Output.Style.BAD : Output.Style.PLAIN);
  }
}
