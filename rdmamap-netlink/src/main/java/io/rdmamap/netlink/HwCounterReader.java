package io.rdmamap.netlink;

import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Reading.Reason;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.netlink.internal.message.Conversation;
import io.rdmamap.netlink.internal.message.NetlinkUnavailableException;
import io.rdmamap.netlink.internal.message.Query;
import io.rdmamap.netlink.internal.message.QueryFailure;
import io.rdmamap.netlink.internal.nldev.DeviceReplies;
import io.rdmamap.netlink.internal.nldev.KernelDevice;
import io.rdmamap.netlink.internal.nldev.Nldev;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Reads a port's hardware counters, in one message once the device's index is known. */
record HwCounterReader(KernelView view) {
  static final String SOURCE = "netlink";

  CounterSet read(RdmaDevice identity, int port) {
    try {
      return query(identity, port);
    } catch (NetlinkUnavailableException e) {
      return unavailable(Reason.NOT_EXPOSED, String.valueOf(e.getMessage()));
    } catch (QueryFailure e) {
      return e.errno() == Errno.EINVAL
          ? unavailable(
              Reason.NOT_EXPOSED,
              "netlink answered EINVAL: the driver has no counters for the port, or failed to read them")
          : unavailable(Reason.READ_FAILED, e.detail());
    }
  }

  private CounterSet query(RdmaDevice identity, int port) {
    Optional<KernelDevice> remembered = view.find(identity.name(), identity.nodeGuid());
    QueryFailure refusal = null;
    if (remembered.isPresent()) {
      try {
        DeviceReplies.Table reply = ask(remembered.get(), port);
        if (reply.deviceName().equals(identity.name())) {
          return describe(reply.values(), identity);
        }
      } catch (QueryFailure e) {
        if (e.errno() != Errno.EINVAL) {
          throw e;
        }
        refusal = e;
      }
    }
    // The index is not known yet, or the device was renamed or plugged in again.
    view.refresh();
    Optional<KernelDevice> current = view.find(identity.name(), identity.nodeGuid());
    if (current.isEmpty()) {
      return unavailable(Reason.NOT_EXPOSED, view.whyNot(identity.name()));
    }
    if (refusal != null && current.equals(remembered)) {
      throw refusal;
    }
    return describe(ask(current.get(), port).values(), identity);
  }

  private DeviceReplies.Table ask(KernelDevice device, int port) {
    List<DeviceReplies.Table> reply = new ArrayList<>(1);
    Query query = Nldev.single(Nldev.STAT_GET, device).with(Nldev.PORT_INDEX, port);
    Conversation.withDriver(
        device.name(),
        () ->
            view.conversation()
                .exchange(query, table -> reply.add(DeviceReplies.hwCounters(table))));
    return reply.get(0);
  }

  static CounterSet describe(Map<String, Long> values, RdmaDevice identity) {
    List<Counter> counters = new ArrayList<>(values.size());
    String driver = identity.driver().orElse(null);
    for (CounterInfo info : CounterInfo.describe(CounterGroup.HARDWARE, values.keySet(), driver)) {
      long value = Objects.requireNonNull(values.get(info.name()));
      counters.add(Counter.of(info, Reading.of(value), SOURCE));
    }
    return CounterSet.of(CounterGroup.HARDWARE, counters);
  }

  static CounterSet unavailable(Reason reason, String detail) {
    return CounterSet.unavailable(CounterGroup.HARDWARE, reason, detail);
  }
}
