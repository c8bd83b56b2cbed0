package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Totals;
import io.rdmamap.device.Gid;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.GidType;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciLink;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.qos.HostQos;
import io.rdmamap.qos.RoceTraffic;
import io.rdmamap.settings.HostSettings;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How the values of one type are written and, unless the reader is null, read. */
public record Codec<T>(
    Class<T> type, Function<T, JsonNode> writer, @Nullable Function<Field, T> reader) {
  private static final List<Codec<?>> CORE =
      List.of(
          new Codec<>(Problem.class, ProblemJson::of, ProblemJson::read),
          new Codec<>(GidEntry.class, InventoryJson::gid, null),
          new Codec<>(RoceTraffic.class, QosJson::traffic, null),
          new Codec<>(Change.class, DeltaJson::change, null),
          new Codec<>(Totals.class, Codec::totals, null),
          text(Reading.class),
          text(PortId.class),
          text(Guid.class),
          text(Gid.class),
          text(PciAddress.class),
          text(PciLink.class),
          text(LinkRate.class),
          text(PortState.class),
          text(PhysicalState.class),
          text(NodeType.class),
          text(LinkLayer.class),
          text(GidType.class),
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

  private static <T> Codec<T> text(Class<T> type) {
    return new Codec<>(type, Json::value, null);
  }

  private static JsonNode totals(Totals<?> totals) {
    return TotalsJson.of(List.of(totals), sum -> of(sum.getClass()).writeAs(sum)).get(0);
  }

  /** Returns the codec of a type or of its supertype. */
  public static Codec<?> of(Class<?> type) {
    Codec<?> codec = find(type);
    if (codec == null) {
      throw new IllegalArgumentException(
          type.getName() + " has no JSON form; RdmaJson lists the types that have");
    }
    return codec;
  }

  /** As {@link #of}, but null if there is none. */
  public static @Nullable Codec<?> find(Class<?> type) {
    // An optional module's classes are touched only once the caller has shown one of them.
    String subject = type.getPackageName();
    List<Codec<?>> codecs =
        subject.endsWith(".rdmamap.ethtool")
            ? LanesJson.codecs()
            : subject.endsWith(".rdmamap.netlink") ? ListingJson.codecs() : CORE;
    return codecs.stream()
        .filter(codec -> codec.type.isAssignableFrom(type))
        .findFirst()
        .orElse(null);
  }

  /** Returns any value's JSON. */
  public static ObjectNode write(Object value) {
    return (ObjectNode) of(value.getClass()).writeAs(value);
  }

  /** Returns the JSON of a value of this type. */
  public JsonNode writeAs(Object value) {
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
