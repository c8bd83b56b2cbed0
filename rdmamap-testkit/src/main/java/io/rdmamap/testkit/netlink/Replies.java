package io.rdmamap.testkit.netlink;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.netlink.QpType;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.internal.nldev.Nldev;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import io.rdmamap.testkit.FakePort;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Answers one request as Linux's nldev does. */
final class Replies {
  private static final int ERROR = 2;
  private static final int DONE = 3;
  private static final int EINVAL = 22;
  static final int EIO = 5;

  /** The commands about one device, by the names that problems give them. */
  static final ImmutableMap<Integer, String> LISTS =
      ImmutableMap.<Integer, String>builder()
          .put(Nldev.PORT_GET, "ports")
          .put(Nldev.QP_GET, "qp")
          .put(Nldev.CM_ID_GET, "cm_id")
          .put(Nldev.CQ_GET, "cq")
          .put(Nldev.MR_GET, "mr")
          .put(Nldev.STAT_GET, "hw_counters")
          .build();

  private final Kernel kernel;
  private final int command;
  private final boolean isDump;
  private final int sequence;
  private final Map<Integer, Integer> arguments = new HashMap<>();
  private final List<byte[]> out = new ArrayList<>();

  Replies(Kernel kernel, byte[] datagram) {
    this.kernel = kernel;
    ByteBuffer request = ByteBuffer.wrap(datagram).order(ByteOrder.nativeOrder());
    command = request.getShort(4) - Nldev.FIRST_TYPE;
    isDump = (request.getShort(6) & 0x300) != 0;
    sequence = request.getInt(8);
    for (int at = 16; at + 8 <= datagram.length; at += 8) {
      arguments.put((int) request.getShort(at + 2), request.getInt(at + 4));
    }
  }

  /** The device whose firmware this request has to ask, if any. */
  Optional<DeviceState> firmwareAsked() {
    return command == Nldev.PORT_GET || command == Nldev.STAT_GET || command == Nldev.QP_GET
        ? kernel.byIndex(argument(Nldev.DEV_INDEX))
        : Optional.empty();
  }

  List<byte[]> datagrams() {
    boolean rightForm =
        command == Nldev.RES_GET
            || isDump != (command == Nldev.SYS_GET || command == Nldev.STAT_GET);
    int errno = rightForm ? answer() : EINVAL;
    if (isDump || errno != 0) {
      out.add(Message.status(isDump ? DONE : ERROR, sequence, errno));
    }
    return out;
  }

  private int answer() {
    switch (command) {
      case Nldev.GET -> kernel.devices().forEach(this::device);
      case Nldev.RES_GET -> {
        if (isDump) {
          kernel.devices().forEach(this::summary);
        } else {
          Optional<DeviceState> state = kernel.byIndex(argument(Nldev.DEV_INDEX));
          state.ifPresent(this::summary);
          return state.isPresent() ? 0 : EINVAL;
        }
      }
      case Nldev.SYS_GET -> {
        Optional<NamespaceMode> mode = kernel.namespaceMode();
        if (mode.isEmpty()) {
          return EINVAL;
        }
        Message message = new Message(Nldev.FIRST_TYPE + command, sequence);
        out.add(message.u8(Nldev.NETNS_MODE, mode.get() == NamespaceMode.SHARED ? 1 : 0).toBytes());
      }
      default -> {
        return kernel.byIndex(argument(Nldev.DEV_INDEX)).map(this::answer).orElse(EINVAL);
      }
    }
    return 0;
  }

  private int answer(DeviceState state) {
    Integer failure = state.failures.get(LISTS.get(command));
    if (failure != null) {
      return failure;
    }
    switch (command) {
      case Nldev.PORT_GET -> state.ports().forEach(port -> port(state, port));
      case Nldev.QP_GET -> table(state, Nldev.QP_TABLE, queuePairs(state), Entries::queuePair);
      case Nldev.CM_ID_GET ->
          table(state, Nldev.CM_ID_TABLE, state.connections, Entries::connection);
      case Nldev.CQ_GET ->
          table(state, Nldev.CQ_TABLE, state.completionQueues, Entries::completionQueue);
      case Nldev.MR_GET -> table(state, Nldev.MR_TABLE, state.memoryRegions, Entries::memoryRegion);
      case Nldev.STAT_GET -> {
        return counters(state, argument(Nldev.PORT_INDEX));
      }
      default -> {
        return EINVAL;
      }
    }
    return 0;
  }

  /** A driver's own queue pairs are shown on request, and never in a dump of summaries. */
  private Map<Long, QueuePair> queuePairs(DeviceState state) {
    boolean all =
        arguments.containsKey(Nldev.DRIVER_DETAILS) && !(isDump && command == Nldev.RES_GET);
    return Maps.filterValues(state.queuePairs, pair -> all || !pair.type().equals(QpType.DRIVER));
  }

  private int argument(int type) {
    return arguments.getOrDefault(type, -1);
  }

  private Message about(DeviceState state) {
    return new Message(Nldev.FIRST_TYPE + command, sequence)
        .u32(Nldev.DEV_INDEX, state.index)
        .string(Nldev.DEV_NAME, state.device.name());
  }

  /** Sends no node GUID: that would take a read of the very sysfs that a test may be breaking. */
  private void device(DeviceState state) {
    int lastPort = state.ports().stream().reduce(0, Math::max);
    out.add(about(state).u32(Nldev.PORT_INDEX, lastPort).toBytes());
  }

  private void port(DeviceState state, int port) {
    Message message = about(state).u32(Nldev.PORT_INDEX, port);
    kernel
        .attachment(state, port)
        .ifPresent(
            to -> message.u32(Nldev.NDEV_INDEX, to.index()).string(Nldev.NDEV_NAME, to.netdev()));
    out.add(message.toBytes());
  }

  private void summary(DeviceState state) {
    Map<String, Long> counts = new LinkedHashMap<>(state.counts);
    counts.put("cq", (long) state.completionQueues.size());
    counts.put("qp", (long) queuePairs(state).size());
    counts.put("cm_id", (long) state.connections.size());
    counts.put("mr", (long) state.memoryRegions.size());
    if (!state.failures.isEmpty()) {
      counts.putAll(state.counts); // A list that a capture could not read still has its count.
    }
    out.add(named(about(state), Nldev.SUMMARY, counts));
  }

  private int counters(DeviceState state, int number) {
    Map<String, Long> counters = new LinkedHashMap<>();
    for (FakePort port : state.device.ports()) {
      if (port.number() == number) {
        counters.putAll(state.extraCounters.row(number));
        counters.putAll(port.hwCounters());
      }
    }
    if (counters.isEmpty()) {
      return EINVAL;
    }
    out.add(named(about(state).u32(Nldev.PORT_INDEX, number), Nldev.HW_COUNTERS, counters));
    return 0;
  }

  /** The types of a table's entry, name and value follow its own. */
  private static byte[] named(Message message, int table, Map<String, Long> values) {
    message.begin(table);
    values.forEach(
        (name, value) ->
            message.begin(table + 1).string(table + 2, name).u64(table + 3, value).end());
    return message.end().toBytes();
  }

  private <T> void table(
      DeviceState state, int table, Map<Long, T> entries, Entries.Writer<T> writer) {
    var remaining = entries.entrySet().iterator();
    while (remaining.hasNext()) {
      Message page = about(state).begin(table);
      while (remaining.hasNext() && !page.isFull()) {
        Map.Entry<Long, T> next = remaining.next();
        writer.write(page.begin(table + 1), next.getKey(), next.getValue());
        page.end();
      }
      out.add(page.end().toBytes());
    }
  }
}
