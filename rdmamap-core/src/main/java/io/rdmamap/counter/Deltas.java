package io.rdmamap.counter;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.live.DirectSource;
import io.rdmamap.internal.match.DeviceMarks;
import io.rdmamap.internal.match.Pairing;
import java.math.BigInteger;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out a {@link CounterDelta}. */
final class Deltas {
  private static final List<String> LOCAL_SOURCES = List.of(Counter.SYSFS, DirectSource.NAME);

  private Deltas() {}

  static CounterDelta between(CounterSnapshot earlier, CounterSnapshot later) {
    // Of a saved snapshot's origin and registrations only the text is left.
    boolean saved = earlier.origin() instanceof String || later.origin() instanceof String;
    Function<Object, Object> form = saved ? Object::toString : mark -> mark;
    boolean sameOrigin = form.apply(earlier.origin()).equals(form.apply(later.origin()));
    Pairing<DeviceCounters> matcher =
        DeviceMarks.match(
            earlier.devices(),
            later.devices(),
            device ->
                marks(
                    device,
                    Optional.ofNullable(sameOrigin ? device.registration() : null).map(form)));
    ImmutableList.Builder<DeviceDelta> devices = ImmutableList.builder();
    Duration overall = Duration.ofNanos(later.nanos() - earlier.nanos());
    for (DeviceCounters device : later.devices()) {
      DeviceCounters before = matcher.earlierSelf(device);
      Comparison comparison =
          before != null
              ? new Comparison(
                  Duration.ofNanos(Math.max(0, device.nanos() - before.nanos())),
                  Change.Kind.NO_BASELINE)
              : new Comparison(
                  overall,
                  wasReplugged(device, earlier) ? Change.Kind.RESET : Change.Kind.NO_BASELINE);
      devices.add(comparison.device(before, device));
    }
    List<DeviceCounters> removed =
        matcher.unpaired().stream().filter(device -> !isHidden(device, later)).toList();
    ImmutableList.Builder<Gap> gaps = ImmutableList.builder();
    removed.forEach(device -> Gap.leftBy(device).ifPresent(gaps::add));
    return CounterDelta.create(
        overall,
        devices.build(),
        removed.stream().map(DeviceCounters::name).collect(toImmutableList()),
        gaps.addAll(Gap.in(earlier)).addAll(Gap.in(later)).build());
  }

  /** Sub-functions share their PCI address, so the place alone identifies no device. */
  private static DeviceMarks marks(DeviceCounters device, Optional<Object> registration) {
    return new DeviceMarks(
        device.name(),
        device.identity().nodeGuid().filter(guid -> !guid.isZero()),
        device.identity().pciAddress(),
        false,
        registration);
  }

  /** A device that could not be reached may well be there. Its problem leaves the gap. */
  private static boolean isHidden(DeviceCounters device, CounterSnapshot later) {
    return later.device(device.name()).isEmpty()
        && later.problems().stream()
            .anyMatch(
                problem ->
                    problem.affects(device.name(), Problem.Aspect.DEVICE)
                        && problem.kind() != Problem.Kind.VANISHED);
  }

  /** For a device with no earlier self: whether the same hardware was there under this name. */
  private static boolean wasReplugged(DeviceCounters device, CounterSnapshot earlier) {
    return earlier
        .device(device.name())
        .filter(before -> before.identity().nodeGuid().equals(device.identity().nodeGuid()))
        .isPresent();
  }

  /**
   * A link's error counters are one register, by file or by datagram. Their source changes just as
   * the link goes down, which is when their deltas matter most.
   */
  private static boolean isSameRegister(Counter earlier, Counter later) {
    return earlier.source().equals(later.source())
        || (later.info().group() == CounterGroup.PORT
            && later.info().symptom().isPresent()
            && LOCAL_SOURCES.contains(earlier.source())
            && LOCAL_SOURCES.contains(later.source()));
  }

  static Change find(List<CounterChange> changes, CounterGroup group, String name) {
    for (CounterChange change : changes) {
      if (change.info().group() == group && change.info().name().equals(name)) {
        return change.change();
      }
    }
    return Change.unknown(Change.Kind.UNAVAILABLE);
  }

  /**
   * Compares the two readings of one device; {@code ifNew} is the kind for a counter with no past.
   */
  private record Comparison(Duration elapsed, Change.Kind ifNew) {
    DeviceDelta device(@Nullable DeviceCounters earlier, DeviceCounters later) {
      Map<Integer, PortCounters> earlierPorts = new HashMap<>();
      if (earlier != null) {
        earlier.ports().forEach(port -> earlierPorts.put(port.id().number(), port));
      }
      return new DeviceDelta(
          later,
          set(Optional.ofNullable(earlier).map(DeviceCounters::hwCounters), later.hwCounters()),
          later.ports().stream()
              .map(port -> port(Optional.ofNullable(earlierPorts.get(port.id().number())), port))
              .collect(toImmutableList()));
    }

    private PortDelta port(Optional<PortCounters> earlier, PortCounters later) {
      ImmutableList<CounterChange> changes =
          later.groups().stream()
              .flatMap(set -> set(earlier.map(port -> port.group(set.group())), set).stream())
              .collect(toImmutableList());
      return new PortDelta(
          later,
          earlier,
          elapsed,
          Traffic.of(field -> traffic(field.parts(later), changes)),
          changes);
    }

    /** Scales the parts' changes, not their values, so that a wrap or reset of one part is seen. */
    private static Change traffic(List<Counter> parts, List<CounterChange> changes) {
      return parts.stream()
          .map(
              part ->
                  find(changes, part.info().group(), part.name()).times(TrafficField.scale(part)))
          .reduce(Change::plus)
          .orElse(Change.unknown(Change.Kind.UNAVAILABLE));
    }

    private ImmutableList<CounterChange> set(Optional<CounterSet> earlier, CounterSet later) {
      ImmutableList<CounterChange> changes =
          later.counters().stream()
              .map(
                  now ->
                      new CounterChange(
                          now, counter(earlier.flatMap(set -> set.counter(now.name())), now)))
              .collect(toImmutableList());
      if (changes.stream().noneMatch(change -> change.change().kind() == Change.Kind.RESET)) {
        return changes;
      }
      // Beside a counter that was plainly reset, a fall is not trusted to be a wrap.
      return changes.stream()
          .map(
              change ->
                  change.change().kind() == Change.Kind.WRAP
                      ? new CounterChange(change.counter(), Change.unknown(Change.Kind.RESET))
                      : change)
          .collect(toImmutableList());
    }

    private Change counter(Optional<Counter> earlier, Counter later) {
      CounterInfo info = later.info();
      if (info.kind() != CounterInfo.Kind.COUNTER) {
        return Change.unknown(Change.Kind.NOT_A_COUNTER);
      } else if (!later.reading().isAvailable()) {
        return Change.unknown(Change.Kind.UNAVAILABLE);
      } else if (earlier.isEmpty() || !isSameRegister(earlier.get(), later)) {
        return Change.unknown(ifNew);
      }
      Change change = Change.between(earlier.get().reading(), later.reading(), elapsed);
      if (change.kind() == Change.Kind.RESET && info.canWrap()) {
        BigInteger range = BigInteger.ONE.shiftLeft(info.bits().orElseThrow());
        BigInteger increase =
            range
                .subtract(earlier.get().reading().value().orElseThrow())
                .add(later.reading().value().orElseThrow());
        // Going more than half way round is likelier a reset, and would be a false spike.
        if (increase.signum() > 0 && increase.compareTo(range.shiftRight(1)) < 0) {
          return Change.known(Change.Kind.WRAP, increase, elapsed);
        }
      }
      return change;
    }
  }
}
