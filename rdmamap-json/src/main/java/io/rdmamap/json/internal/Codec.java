package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.qos.HostQos;
import io.rdmamap.settings.HostSettings;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How the values of one type are written and, unless the reader is null, read. */
public record Codec<T>(
    Class<T> type, Function<T, ObjectNode> writer, @Nullable Function<Field, T> reader) {
  private static final List<Codec<?>> CORE =
      List.of(
          new Codec<>(Inventory.class, InventoryJson::of, InventoryJson::read),
          new Codec<>(RdmaDevice.class, InventoryJson::device, InventoryJson::readDevice),
          new Codec<>(InventoryChange.class, ChangeJson::of, null),
          new Codec<>(CounterSnapshot.class, CountersJson::timed, CountersJson::read),
          new Codec<>(CounterDelta.class, DeltaJson::of, null),
          new Codec<>(HostSettings.class, SettingsJson::of, SettingsJson::read),
          new Codec<>(HostQos.class, QosJson::of, QosJson::read),
          new Codec<>(LinkHistory.class, LinkHistoryJson::of, LinkHistoryJson::read),
          new Codec<>(HealthReport.class, HealthJson::of, HealthJson::read),
          new Codec<>(Finding.class, HealthJson::finding, HealthJson::readFinding));

  /** Returns the codec of a type or of its supertype. */
  public static Codec<?> of(Class<?> type) {
    // An optional module's classes are touched only once the caller has shown one of them.
    String subject = type.getPackageName();
    List<Codec<?>> codecs =
        subject.endsWith(".rdmamap.ethtool")
            ? LanesJson.codecs()
            : subject.endsWith(".rdmamap.netlink") ? ListingJson.codecs() : CORE;
    return codecs.stream()
        .filter(codec -> codec.type.isAssignableFrom(type))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    type.getName() + " has no JSON form; RdmaJson lists the types that have"));
  }

  /** Returns any value's JSON. */
  public static ObjectNode write(Object value) {
    return of(value.getClass()).writeAs(value);
  }

  ObjectNode writeAs(Object value) {
    return writer.apply(type.cast(value));
  }

  /** Returns the value of a whole document. */
  public <V> V read(JsonNode json, Class<V> wanted) {
    if (reader == null) {
      throw new IllegalArgumentException("a " + type.getSimpleName() + " can only be written");
    }
    try {
      return wanted.cast(Field.root(json).as(reader));
    } catch (RdmaException e) {
      throw new RdmaException(
          "cannot read the JSON as " + type.getSimpleName() + ": " + e.getMessage(), e);
    }
  }
}
