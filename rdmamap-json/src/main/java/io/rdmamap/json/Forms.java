package io.rdmamap.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Primitives;
import com.google.common.primitives.UnsignedLong;
import io.rdmamap.device.Inventory;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.job.Lease;
import io.rdmamap.watch.HealthMonitor;
import java.lang.reflect.Modifier;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The table of how each type is written and read. */
final class Forms {
  /** Not a literal, since a shaded jar moves the packages. */
  private static final String ROOT = Inventory.class.getPackageName().replaceFirst("device$", "");

  /** The packages whose public records are values. A program's own may be beside them. */
  private static final Pattern VALUES =
      Pattern.compile(
          "(cable|counter|device|ethtool|fabric|fleet|health|job|netlink|placement|qos|queue|settings|watch)"
              + "\\.[\\w$]+|Answer|PortReport");

  private static final Map<String, Forms> BY_SUBJECT = new ConcurrentHashMap<>();

  /** A writer returns any other value that has a form, such as {@link Keys}, or a list or map. */
  private final Map<Class<?>, Function<Object, ?>> writers = new HashMap<>();

  private final Map<Class<?>, Function<Field, ?>> readers = new HashMap<>();

  /** A subject loads when one of its types is shown, since its module may be absent. */
  private Forms(String subject) {
    switch (subject) {
      case "" -> basics();
      case "device" -> DeviceForms.addTo(this);
      case "cable" -> CableForms.addTo(this);
      case "counter" -> CounterForms.addTo(this);
      case "qos", "settings" -> SettingsForms.addTo(this);
      case "placement" -> PlacementForms.addTo(this);
      case "fleet" -> text(HostProfile.class, HostProfile::parse);
      case "watch" -> write(HealthMonitor.Status.class, HealthForms::status);
      case "job" ->
          write(Lease.class, lease -> Keys.of("id", lease.id()).and("share", lease.share()));
      case "fabric" -> FabricForms.addTo(this);
      case "health", "internal.health" -> HealthForms.addTo(this);
      case "ethtool" -> LaneForms.addTo(this);
      case "netlink" -> NetlinkForms.addTo(this);
      case "json" -> write(Keys.class, Keys::asMap);
      default -> {}
    }
  }

  private void basics() {
    write(Optional.class, value -> ((Optional<?>) value).orElse(null));
    write(ImmutableListMultimap.class, value -> ((ImmutableListMultimap<?, ?>) value).asMap());
    add(
        OptionalDouble.class,
        value -> Optional.of(value.orElse(Double.NaN)).filter(Double::isFinite),
        json -> json.isPresent() ? OptionalDouble.of(json.number()) : OptionalDouble.empty());
    add(
        Duration.class,
        time -> time.toNanos() / 1e9,
        json -> Duration.ofNanos(Math.round(json.number() * 1e9)));
    add(
        InetAddress.class,
        InetAddresses::toAddrString,
        json -> InetAddresses.forString(json.text()));
    add(OptionalInt.class, value -> value.stream().boxed().findAny(), Field::optionalInt);
    add(OptionalLong.class, value -> value.stream().boxed().findAny(), Field::optionalUnsigned);
    // No quantity here is negative, so a long with its top bit set is a large unsigned one.
    add(Long.class, bits -> UnsignedLong.fromLongBits(bits).bigIntegerValue(), Field::unsigned);
    add(Instant.class, Instant::toString, Field::instant);
    readers.put(String.class, Field::text);
    readers.put(Integer.class, Field::integer);
    readers.put(Double.class, Field::number);
    readers.put(Boolean.class, Field::isTrue);
  }

  /** Returns whether a type is one of this library's values, and has a form. */
  static boolean covers(Class<?> type) {
    return type.getName().startsWith(ROOT) && writer(type) != null;
  }

  /** As {@link #covers}, and for lists, maps and optionals of such values, however deep. */
  static boolean holdsValues(JavaType type) {
    boolean holder =
        type.isCollectionLikeType() || type.isMapLikeType() || type.hasRawClass(Optional.class);
    return holder
        ? holdsValues(type.containedTypeOrUnknown(type.containedTypeCount() - 1))
        : covers(type.getRawClass());
  }

  /** Returns whether this is a value, or a list, map or optional with nothing else in it. */
  static boolean isValues(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.map(Forms::isValues).orElse(true);
    } else if (value instanceof Map<?, ?> map) {
      return isValues(map.values());
    } else if (value instanceof Collection<?> items) {
      return items.stream().allMatch(Forms::isValues);
    }
    return value != null && covers(value.getClass());
  }

  static boolean canRead(Class<?> type) {
    return reader(TypeFactory.defaultInstance().constructType(type)) != null;
  }

  static @Nullable Function<Object, ?> writer(Class<?> type) {
    Map<Class<?>, Function<Object, ?>> writers = of(type).writers;
    Function<Object, ?> own = writers.getOrDefault(type, writers.get(type.getSuperclass()));
    return own != null || !isValueRecord(type) ? own : value -> written(type, value);
  }

  private static <T> Keys written(Class<T> type, Object record) {
    return new Shape<>(type).withPortId().write(type.cast(record));
  }

  /** A public record that is given no form has its components as its keys. */
  private static boolean isValueRecord(Class<?> type) {
    return type.isRecord()
        && Modifier.isPublic(type.getModifiers())
        && type.getName().startsWith(ROOT)
        && VALUES.matcher(type.getName().substring(ROOT.length())).matches();
  }

  /**
   * As {@link #reader(Class)}, and for a record with no form, given the types of its parameters.
   */
  static @Nullable Function<Field, ?> reader(JavaType type) {
    Class<?> raw = type.getRawClass();
    Function<Field, ?> own = reader(raw);
    return own != null || !isValueRecord(raw) || of(raw).writers.containsKey(raw)
        ? own
        : json -> new Shape<>(raw).withPortId().read(json, type.getBindings());
  }

  private static @Nullable Function<Field, ?> reader(Class<?> type) {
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
