package io.rdmamap.json;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Primitives;
import com.google.common.primitives.UnsignedLong;
import io.rdmamap.device.Inventory;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The table of how each type is written and read. */
final class Forms {
  /** Not a literal, since a shaded jar moves the packages. */
  private static final String ROOT = Inventory.class.getPackageName().replaceFirst("device$", "");

  private static final Map<String, Forms> BY_SUBJECT = new ConcurrentHashMap<>();

  /** A writer returns any other value that has a form, such as {@link Keys}, or a list or map. */
  private final Map<Class<?>, Function<Object, ?>> writers = new HashMap<>();

  private final Map<Class<?>, Function<Field, ?>> readers = new HashMap<>();

  /** A subject loads when one of its types is shown, since its module may be absent. */
  private Forms(String subject) {
    switch (subject) {
      case "" -> basics();
      case "device" -> DeviceForms.addTo(this);
      case "counter" -> CounterForms.addTo(this);
      case "qos", "settings", "placement" -> SettingsForms.addTo(this);
      case "health", "internal.health" -> HealthForms.addTo(this);
      case "ethtool" -> LaneForms.addTo(this);
      case "netlink" -> NetlinkForms.addTo(this);
      case "json" -> write(Keys.class, Keys::asMap);
      default -> {}
    }
  }

  private void basics() {
    write(Optional.class, value -> ((Optional<?>) value).orElse(null));
    write(
        OptionalDouble.class,
        value -> Double.isFinite(value.orElse(Double.NaN)) ? value.getAsDouble() : null);
    write(Duration.class, time -> time.toNanos() / 1e9);
    write(InetAddress.class, InetAddresses::toAddrString);
    add(OptionalInt.class, value -> value.stream().boxed().findAny(), Field::optionalInt);
    add(OptionalLong.class, value -> value.stream().boxed().findAny(), Field::optionalUnsigned);
    // No quantity here is negative, so a long with its top bit set is a large unsigned one.
    add(Long.class, bits -> UnsignedLong.fromLongBits(bits).bigIntegerValue(), Field::unsigned);
    add(Instant.class, Instant::toString, Field::instant);
    readers.put(String.class, Field::text);
    readers.put(Integer.class, Field::integer);
    readers.put(Boolean.class, Field::isTrue);
  }

  /** Returns whether a type is one of this library's values, and has a form. */
  static boolean covers(Class<?> type) {
    return type.getName().startsWith(ROOT) && writer(type) != null;
  }

  static @Nullable Function<Object, ?> writer(Class<?> type) {
    Map<Class<?>, Function<Object, ?>> writers = of(type).writers;
    return writers.getOrDefault(type, writers.get(type.getSuperclass()));
  }

  static @Nullable Function<Field, ?> reader(Class<?> type) {
    Map<Class<?>, Function<Field, ?>> readers = of(type).readers;
    return readers.getOrDefault(Primitives.wrap(type), readers.get(type.getSuperclass()));
  }

  private static Forms of(Class<?> type) {
    String name = type.getPackageName();
    return BY_SUBJECT.computeIfAbsent(
        name.startsWith(ROOT) ? name.substring(ROOT.length()) : "", Forms::new);
  }

  /** Adds a type that can only be written. */
  <T> void write(Class<T> type, Function<T, ? extends @Nullable Object> writer) {
    writers.put(type, value -> writer.apply(type.cast(value)));
  }

  <T> void add(Class<T> type, Function<T, ?> writer, Function<Field, T> reader) {
    write(type, writer);
    readers.put(type, reader);
  }

  <T> void add(Shape<T> shape) {
    add(shape.type(), shape::write, shape::read);
  }

  /** Adds a type that travels as its {@code toString}. */
  <T> void text(Class<T> type, Function<String, T> parser) {
    add(type, Object::toString, json -> parser.apply(json.text()));
  }

  /** Says what stands for no name, and for one that a later release added. */
  <E extends Enum<E>> void otherwise(E constant) {
    readers.put(constant.getDeclaringClass(), json -> json.constantOr(constant));
  }
}
