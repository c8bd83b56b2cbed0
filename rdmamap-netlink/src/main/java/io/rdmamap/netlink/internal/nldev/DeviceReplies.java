package io.rdmamap.netlink.internal.nldev;

import static io.rdmamap.netlink.internal.message.QueryFailure.malformed;

import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import io.rdmamap.netlink.internal.message.Attributes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Decodes the replies about devices, ports and the system. Unknown attributes are skipped. */
public final class DeviceReplies {
  private DeviceReplies() {}

  public static KernelDevice device(Attributes reply) {
    String lack = "a device has no index or no name";
    long index = reply.indexed().require(Nldev.DEV_INDEX, lack).u32();
    String name = reply.require(Nldev.DEV_NAME, lack).string();
    if (name.isEmpty()) {
      throw malformed(lack);
    }
    Optional<Guid> guid =
        reply.has(Nldev.NODE_GUID) ? Optional.of(new Guid(reply.u64())) : Optional.empty();
    return new KernelDevice(index, name, guid, reply.optionalU31(Nldev.PORT_INDEX).orElse(0));
  }

  public static PortNetdev port(String device, Attributes reply) {
    return new PortNetdev(
        new PortId(device, reply.indexed().require(Nldev.PORT_INDEX, "a port has no number").u31()),
        reply.has(Nldev.NDEV_NAME) ? Optional.of(reply.string()) : Optional.empty(),
        reply.optionalU31(Nldev.NDEV_INDEX));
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
    Map<String, Long> values = new LinkedHashMap<>();
    Attributes entries = reply.indexed().require(table, "it has no table of counts").nested();
    while (entries.next(entry)) {
      Attributes names = entries.nested();
      Attributes numbers = entries.nested();
      if (!names.next(name) || !numbers.next(value) || names.string().isEmpty()) {
        throw malformed("a count has no name or no value");
      }
      values.putIfAbsent(names.string(), numbers.u64());
    }
    long index = reply.has(Nldev.DEV_INDEX) ? reply.u32() : -1;
    return new Table(index, reply.has(Nldev.DEV_NAME) ? reply.string() : "", values);
  }
}
