package io.rdmamap.internal.device;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.Gid;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.GidType;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PartitionTable;
import io.rdmamap.device.PortState;
import io.rdmamap.internal.fs.Attribute;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.OpenDir;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a port's GID and P_Key tables. */
public final class GidReader {
  private static final String ZERO = "0000:0000:0000:0000:0000:0000:0000:0000";

  /** Opening the table's folder pays from about this many slots. */
  private static final int MANY = 8;

  /** How much of a table a caller needs. */
  public enum Depth {
    ALL,
    /** Up to the first routable GID on RoCE, and the first of any kind elsewhere. */
    UNTIL_USABLE,
    /** The first slot, which names the port's own netdev. */
    START
  }

  private final Dir port;
  private final LinkLayer layer;
  private final boolean infiniBand;
  private final boolean iwarp;
  private boolean whole;

  GidReader(Dir port, LinkLayer layer, NodeType nodeType) {
    this.port = port;
    this.layer = layer;
    this.infiniBand = layer.equals(LinkLayer.INFINIBAND) || layer.equals(LinkLayer.UNSPECIFIED);
    this.iwarp = nodeType.equals(NodeType.RNIC);
  }

  /** Returns whether the slots that were returned are known to be all that are in use. */
  boolean isWhole() {
    return whole;
  }

  /** Reads the slots in use. A table has holes, so an empty slot does not end it. */
  List<GidEntry> readAll() {
    return read(Integer.MAX_VALUE, false);
  }

  /** No GID helps a port that is down, so its table is never searched. */
  List<GidEntry> readSome(Depth depth, PortState state) {
    int most = depth == Depth.START ? 1 : state.equals(PortState.DOWN) ? MANY : Integer.MAX_VALUE;
    return read(most, layer.isKnown());
  }

  private List<GidEntry> read(int mostSlots, boolean untilUsable) {
    List<GidEntry> entries = new ArrayList<>();
    Dir gids = port.child("gids");
    if (gids == null) {
      return entries;
    }
    int[] slots;
    try {
      // Listing a table of 1,024 slots costs more than all else that is read of a port.
      slots = mostSlots == 1 && gids.has("0") ? new int[] {0} : gids.numbersOrThrow();
    } catch (IOException e) {
      gids.reportUnlistable(e);
      return entries;
    }
    // The kernel has a file for every slot, so a gap shows a partial copy.
    whole = mostSlots > 1 && (slots.length == 0 || slots[slots.length - 1] == slots.length - 1);
    Dir types = infiniBand || iwarp ? null : port.dir("gid_attrs/types");
    Dir netdevs = infiniBand ? null : port.dir("gid_attrs/ndevs");
    int count = Math.min(slots.length, mostSlots);
    try (OpenDir folder = count < MANY || gids.prefersStreams() ? null : OpenDir.of(gids)) {
      for (int i = 0; i < count; i++) {
        String slot = Integer.toString(slots[i]);
        Gid gid = inUse(gids.attribute(slot), folder);
        if (gid != null) {
          entries.add(
              new GidEntry(
                  slots[i],
                  gid,
                  iwarp ? GidType.IWARP : infiniBand ? GidType.INFINIBAND : type(types, slot),
                  Optional.ofNullable(netdevs == null ? null : netdevs.text(slot))));
          count = untilUsable && (infiniBand || iwarp || isRoutable(gid)) ? i + 1 : count;
        }
      }
    }
    whole &= count == slots.length;
    return layer.isKnown() || showsRoce(entries) ? entries : withoutRoceV1(entries);
  }

  private @Nullable Gid inUse(Attribute slot, @Nullable OpenDir folder) {
    String text = slot.textOrReport(folder);
    if (ZERO.equals(text)) {
      return null;
    }
    Gid gid = text == null ? null : slot.parse(text, Parser.GID);
    whole &= gid != null;
    // Unused InfiniBand slots can hold the subnet prefix with no GUID.
    return gid == null
            || gid.isZero()
            || (gid.interfaceId() == 0 && (gid.isLinkLocal() || layer.equals(LinkLayer.INFINIBAND)))
        ? null
        : gid;
  }

  /** Outside fe80::/10 and 169.254.0.0/16. */
  private static boolean isRoutable(Gid gid) {
    return gid.isIpv4Mapped()
        ? (gid.interfaceId() >>> 16 & 0xffff) != 0xa9fe
        : gid.prefix() >>> 54 != 0xfe80 >>> 6;
  }

  /** InfiniBand's slots have no netdev, no IPv4 address and no second version. */
  private static boolean showsRoce(List<GidEntry> entries) {
    return entries.stream()
        .anyMatch(
            entry ->
                entry.netdev().isPresent()
                    || entry.gid().isIpv4Mapped()
                    || entry.type().equals(GidType.ROCE_V2));
  }

  /** The kernel has one name for InfiniBand and RoCE v1, so alone it tells nothing. */
  private static List<GidEntry> withoutRoceV1(List<GidEntry> entries) {
    return entries.stream()
        .map(
            entry ->
                entry.type().equals(GidType.ROCE_V1)
                    ? new GidEntry(entry.index(), entry.gid(), GidType.UNKNOWN, Optional.empty())
                    : entry)
        .toList();
  }

  private static GidType type(@Nullable Dir types, String slot) {
    GidType type = types == null ? null : types.parse(slot, Parser.GID_TYPE);
    return type == null ? GidType.UNKNOWN : type;
  }

  static GidType parseType(String text) {
    checkArgument(Values.isName(text), "expected a GID type such as RoCE v2, not \"%s\"", text);
    return text.equals("IB/RoCE v1") ? GidType.ROCE_V1 : GidType.of(text);
  }

  /** Reads the P_Key slots that are in use. */
  public static ImmutableList<PartitionTable.Key> partitionKeys(Dir port) {
    List<PartitionTable.Key> keys = new ArrayList<>();
    Dir table = port.child("pkeys");
    if (table != null) {
      for (int index : table.listNumbers()) {
        Integer key = table.parse(Integer.toString(index), GidReader::parseKey);
        if (key != null && new PartitionTable.Key(index, key).partition() != 0) {
          keys.add(new PartitionTable.Key(index, key));
        }
      }
    }
    return ImmutableList.copyOf(keys);
  }

  private static int parseKey(String text) {
    int key = Values.number(text);
    checkArgument(key <= 0xffff, "expected a 16-bit key, not %s", text);
    return key;
  }
}
