package io.rdmamap.it.fuzz;

import static io.rdmamap.it.fuzz.Target.require;
import static io.rdmamap.it.fuzz.Target.requireEqual;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Gid;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.name.NaturalOrder;
import io.rdmamap.placement.NcclIbHca;
import io.rdmamap.placement.Subnet;
import io.rdmamap.placement.UcxNetDevices;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Any text as a filter, a subnet or an identifier: all that users type. */
final class FilterTarget implements Target {
  private static final List<PortId> PORTS =
      Stream.of("a/1", "a/2", "ab/1", "b/0", "mlx5_1/1", "mlx5_1/2", "mlx5_10/1")
          .map(PortId::parse)
          .toList();

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            "^=mlx5_1:1:0:0,a::1",
            "a,b:0",
            "all",
            "^mlx5_10:1,eth0",
            "10.0.0.0/8",
            "2001:db8::/32",
            "::ffff:10.0.0.0/104",
            "00000000:3B:00.0",
            "0xb8cef6030071f6fc",
            "fe80:0000:0000:0000:b8ce:f603:0071:f6fc")
        .map(seed -> seed.getBytes(UTF_8))
        .toList();
  }

  @Override
  public void check(byte[] input) {
    String text = new String(input, UTF_8);
    parsed(NcclIbHca::parse, text).ifPresent(filter -> checkFilter(filter, text, true));
    parsed(UcxNetDevices::parse, text).ifPresent(filter -> checkFilter(filter, text, false));
    roundTrip(Subnet::parse, text)
        .ifPresent(net -> require(net.contains(net.address()), "it holds its address", net));
    roundTrip(PortId::parse, text);
    Stream.of(
            roundTrip(PciAddress::parse, text),
            roundTrip(Guid::parse, text),
            roundTrip(Gid::parse, text))
        .flatMap(Optional::stream)
        .forEach(
            id -> require(CharMatcher.ascii().matchesAllOf(text.strip()), "it is ASCII", text));
    checkOrder(Splitter.on(',').limit(3).splitToList(text));
  }

  private static <T> Optional<T> parsed(Function<String, T> parser, String text) {
    try {
      return Optional.of(parser.apply(text));
    } catch (IllegalArgumentException e) {
      // A subclass, such as NumberFormatException, has escaped from something else.
      requireEqual(e.getClass(), IllegalArgumentException.class, "the refusal of " + text);
      return Optional.empty();
    }
  }

  private static <T> Optional<T> roundTrip(Function<String, T> parser, String text) {
    Optional<T> value = parsed(parser, text);
    value.ifPresent(v -> requireEqual(parser.apply(v.toString()), v, "the round trip of " + text));
    return value;
  }

  private static void checkFilter(DeviceFilter filter, String text, boolean nccl) {
    List<PortId> kept = PORTS.stream().filter(filter::includesPort).toList();
    requireEqual(kept, PORTS.stream().filter(port -> keeps(text, nccl, port)).toList(), text);
    kept.forEach(port -> require(filter.includesDevice(port.device()), "its device is kept", port));
    if (nccl || !kept.isEmpty()) {
      DeviceFilter again =
          nccl
              ? NcclIbHca.parse(NcclIbHca.format(kept))
              : UcxNetDevices.parse(UcxNetDevices.format(kept));
      requireEqual(PORTS.stream().filter(again::includesPort).toList(), kept, "a round trip");
    }
  }

  /** A second, naive reading of a value that was accepted. */
  private static boolean keeps(String text, boolean nccl, PortId port) {
    String value = text.strip();
    boolean excluding = value.startsWith("^");
    boolean exact = !nccl || value.startsWith("=", excluding ? 1 : 0);
    List<String> items =
        Splitter.on(',').omitEmptyStrings().splitToList(value.replaceFirst("^\\^?=?", ""));
    boolean listed = nccl ? items.isEmpty() : items.contains("all");
    for (String item : items) {
      List<String> fields = Splitter.on(':').splitToList(item);
      boolean anyPort = fields.size() == 1 || fields.get(1).isEmpty();
      listed |=
          (exact ? port.device().equals(fields.get(0)) : port.device().startsWith(fields.get(0)))
              && (anyPort || Integer.parseInt(fields.get(1)) == port.number());
    }
    return listed != excluding;
  }

  private static void checkOrder(List<String> names) {
    for (String a : names) {
      for (String b : names) {
        requireEqual(order(a, b), -order(b, a), "antisymmetry");
        requireEqual(order(a, b) == 0, a.equals(b), "consistency with equals");
        for (String c : names) {
          require(order(a, b) > 0 || order(b, c) > 0 || order(a, c) <= 0, "transitivity", names);
        }
      }
    }
  }

  private static int order(String a, String b) {
    return Integer.signum(NaturalOrder.INSTANCE.compare(a, b));
  }
}
