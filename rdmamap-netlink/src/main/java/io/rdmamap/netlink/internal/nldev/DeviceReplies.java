package io.rdmamap.netlink.internal.nldev;

import static io.rdmamap.netlink.internal.message.QueryFailure.malformed;

import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import io.rdmamap.netlink.internal.message.Attributes;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Decodes the replies about devices, ports and the system. Unknown attributes are skipped. */
public final class DeviceReplies {
  private DeviceReplies() {}

  public static KernelDevice device(Attributes reply) {
    long index = -1;
    String name = "";
    Optional<Guid> guid = Optional.empty();
    int lastPort = 0;
    while (reply.next()) {
      switch (reply.type()) {
        case Nldev.DEV_INDEX -> index = reply.u32();
        case Nldev.DEV_NAME -> name = reply.string();
        case Nldev.NODE_GUID -> guid = Optional.of(new Guid(reply.u64()));
        case Nldev.PORT_INDEX -> lastPort = reply.u31();
        default -> {}
      }
    }
    if (index < 0 || name.isEmpty()) {
      throw malformed("a device has no index or no name");
    }
    return new KernelDevice(index, name, guid, lastPort);
  }

  public static PortNetdev port(String device, Attributes reply) {
    int number = -1;
    Optional<String> netdev = Optional.empty();
    OptionalInt index = OptionalInt.empty();
    while (reply.next()) {
      switch (reply.type()) {
        case Nldev.PORT_INDEX -> number = reply.u31();
        case Nldev.NDEV_NAME -> netdev = Optional.of(reply.string());
        case Nldev.NDEV_INDEX -> index = OptionalInt.of(reply.u31());
        default -> {}
      }
    }
    if (number < 0) {
      throw malformed("a port has no number");
    }
    return new PortNetdev(new PortId(device, number), netdev, index);
  }

  public static Optional<NamespaceMode> namespaceMode(Attributes reply) {
    return reply.next(Nldev.NETNS_MODE)
        ? Optional.of(reply.u8() == 0 ? NamespaceMode.EXCLUSIVE : NamespaceMode.SHARED)
        : Optional.empty();
  }

  /** Named 64-bit values of one device, in the kernel's order. */
  public record Table(long deviceIndex, String deviceName, Map<String, Long> values) {}

  public static Table summary(Attributes reply) {
    return table(
        reply, Nldev.SUMMARY, Nldev.SUMMARY_ENTRY, Nldev.SUMMARY_NAME, Nldev.SUMMARY_COUNT);
  }

  public static Table hwCounters(Attributes reply) {
    return table(
        reply, Nldev.HW_COUNTERS, Nldev.HW_COUNTER, Nldev.HW_COUNTER_NAME, Nldev.HW_COUNTER_VALUE);
  }

  private static Table table(Attributes reply, int table, int entry, int name, int value) {
    long index = -1;
    String device = "";
    Map<String, Long> values = null;
    while (reply.next()) {
      if (reply.type() == Nldev.DEV_INDEX) {
        index = reply.u32();
      } else if (reply.type() == Nldev.DEV_NAME) {
        device = reply.string();
      } else if (reply.type() == table) {
        values = new LinkedHashMap<>();
        Attributes entries = reply.nested();
        while (entries.next(entry)) {
          Attributes names = entries.nested();
          Attributes numbers = entries.nested();
          if (!names.next(name) || !numbers.next(value) || names.string().isEmpty()) {
            throw malformed("a count has no name or no value");
          }
          values.putIfAbsent(names.string(), numbers.u64());
        }
      }
    }
    if (values == null) {
      throw malformed("it has no table of counts");
    }
    return new Table(index, device, values);
  }
}
