package io.rdmamap.it.netlink;

import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.device.PortId;
import io.rdmamap.netlink.CmAddress;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.Listing;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.ResourceCounts;
import io.rdmamap.netlink.internal.nldev.PortNetdev;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Spells our values as the rows of iproute2's {@code rdma -j}, so that whole lists can be compared.
 */
public final class Iproute {
  /** What rdma prints and this library does not read. */
  private static final Set<String> NOT_READ =
      Set.of(
          "ifindex", "path-mig-state", "poll-ctx", "adaptive-moderation", "rkey", "lkey", "iova");

  private Iproute() {}

  /** Returns rdma's rows, as text. */
  public static List<Map<String, String>> printed(JsonNode array) {
    List<Map<String, String>> rows = new ArrayList<>();
    for (JsonNode object : array) {
      Map<String, String> row = new TreeMap<>();
      object.properties().forEach(field -> row.put(field.getKey(), field.getValue().asText()));
      row.keySet().removeAll(NOT_READ);
      rows.add(row);
    }
    return rows;
  }

  /** Asserts that each port has the netdev and index that {@code rdma link} printed. */
  public static void assertSameLinks(Listing<PortNetdev> ports, List<Map<String, String>> links) {
    assertThat(
            ports.entries().stream()
                .map(p -> p.portId() + " " + p.netdev().get() + " " + p.netdevIndex().getAsInt()))
        .containsExactlyElementsIn(
            links.stream()
                .map(
                    r ->
                        r.get("ifname")
                            + "/"
                            + r.get("port")
                            + " "
                            + r.get("netdev")
                            + " "
                            + r.get("netdev_index"))
                .toList());
  }

  public static List<Map<String, String>> connections(Listing<Connection> all) {
    return rows(
        all,
        c ->
            new Row(c.device())
                .put("port", c.port())
                .put("cm-idn", c.id())
                .put("lqpn", c.qpNumber())
                .put("qp-type", c.qpType())
                .put("state", c.state())
                .put("ps", c.portSpace())
                .put("src-addr", c.source().map(Iproute::address))
                .put("dst-addr", c.destination().map(Iproute::address))
                .owner(c.owner()));
  }

  public static List<Map<String, String>> queuePairs(Listing<QueuePair> all) {
    return rows(
        all,
        qp ->
            new Row(qp.device())
                .put("port", qp.port())
                .put("lqpn", qp.number())
                .put("rqpn", qp.remoteNumber())
                .put("type", qp.type())
                .put("state", qp.state())
                .put("rq-psn", qp.receivePsn())
                .put("sq-psn", qp.sendPsn())
                .put("pdn", qp.protectionDomain())
                .owner(qp.owner()));
  }

  public static List<Map<String, String>> completionQueues(Listing<CompletionQueue> all) {
    return rows(
        all,
        cq ->
            new Row(cq.device())
                .put("cqn", cq.id())
                .put("cqe", cq.depth())
                .put("users", cq.users())
                .put("ctxn", cq.context())
                .owner(cq.owner()));
  }

  public static List<Map<String, String>> memoryRegions(Listing<MemoryRegion> all) {
    return rows(
        all,
        mr ->
            new Row(mr.device())
                .put("mrn", mr.id())
                .put("mrlen", mr.bytes())
                .put("pdn", mr.protectionDomain())
                .owner(mr.owner()));
  }

  public static List<Map<String, String>> counts(Listing<ResourceCounts> all) {
    return rows(
        all,
        counts -> {
          var row = new Row(counts.device());
          counts.byKind().forEach(row::put);
          return row;
        });
  }

  public static Map<String, String> statistics(PortId port, CounterSet counters) {
    var row = new Row(port.device()).put("port", port.number());
    counters.counters().forEach(counter -> row.put(counter.name(), counter.reading().value()));
    return row.fields;
  }

  private static String address(CmAddress address) {
    return address.toString().replace("[", "").replace("]", "");
  }

  private static <T> List<Map<String, String>> rows(Listing<T> all, Function<T, Row> row) {
    return all.entries().stream().map(each -> row.apply(each).fields).toList();
  }

  private static final class Row {
    final Map<String, String> fields = new TreeMap<>();

    Row(String device) {
      put("ifname", device);
    }

    Row put(String key, Object value) {
      if (value instanceof OptionalInt number) {
        number.ifPresent(present -> put(key, present));
      } else if (value instanceof OptionalLong number) {
        number.ifPresent(present -> put(key, present));
      } else if (value instanceof Optional<?> optional) {
        optional.ifPresent(present -> put(key, present));
      } else {
        fields.put(key, value.toString());
      }
      return this;
    }

    Row owner(Owner owner) {
      return put("pid", owner.threadId()).put("comm", owner.command().or(owner::kernelModule));
    }
  }
}
