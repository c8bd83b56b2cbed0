package io.rdmamap.internal.device;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.device.Gid;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.GidType;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PartitionKey;
import io.rdmamap.internal.fs.Dir;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a port's GID and P_Key tables. */
public final class GidReader {
  private static final String ZERO = "0000:0000:0000:0000:0000:0000:0000:0000";
  private static final Gid EMPTY = new Gid(0, 0);

  private GidReader() {}

  /** The slots in use, and whether they are known to be all. */
  record Table(List<GidEntry> entries, boolean isWhole) {}

  static Table read(Dir port, LinkLayer layer, NodeType nodeType) {
    List<GidEntry> entries = new ArrayList<>();
    Dir gids = port.child("gids");
    if (gids == null) {
      return new Table(entries, false);
    }
    try {
      gids.listOrThrow();
    } catch (IOException e) {
      gids.reportUnlistable(e);
      return new Table(entries, false);
    }
    List<Integer> slots = gids.listNumbers();
    // The kernel has a file for every slot, so a gap shows a partial copy.
    boolean whole = slots.isEmpty() || slots.get(slots.size() - 1) == slots.size() - 1;
    boolean infiniBand = layer.equals(LinkLayer.INFINIBAND) || layer.equals(LinkLayer.UNSPECIFIED);
    boolean iwarp = nodeType.equals(NodeType.RNIC);
    Dir types = infiniBand || iwarp ? null : port.dir("gid_attrs/types");
    Dir netdevs = infiniBand ? null : port.dir("gid_attrs/ndevs");
    // A table has holes, so an empty slot does not end it.
    for (int index : slots) {
      String slot = Integer.toString(index);
      Gid gid = gids.parse(slot, Parser.GID);
      whole &= gid != null;
      // Unused InfiniBand slots can hold the subnet prefix with no GUID.
      if (gid == null
          || gid.isZero()
          || (gid.interfaceId() == 0
              && (gid.isLinkLocal() || layer.equals(LinkLayer.INFINIBAND)))) {
        continue;
      }
      GidType type = iwarp ? GidType.IWARP : infiniBand ? GidType.INFINIBAND : type(types, slot);
      entries.add(
          GidEntry.builder(index, gid)
              .type(type)
              .netdev(netdevs == null ? null : netdevs.text(slot))
              .build());
    }
    return new Table(
        layer.isKnown() || showsRoce(entries) ? entries : withoutRoceV1(entries), whole);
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
                    ? GidEntry.builder(entry.index(), entry.gid()).build()
                    : entry)
        .toList();
  }

  static Gid parse(String text) {
    return text.equals(ZERO) ? EMPTY : Gid.parse(text);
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
  public static List<PartitionKey> partitionKeys(Dir port) {
    List<PartitionKey> keys = new ArrayList<>();
    Dir table = port.child("pkeys");
    if (table != null) {
      for (int index : table.listNumbers()) {
        Integer key = table.parse(Integer.toString(index), GidReader::parseKey);
        if (key != null && new PartitionKey(index, key).partition() != 0) {
          keys.add(new PartitionKey(index, key));
        }
      }
    }
    return keys;
  }

  private static int parseKey(String text) {
    int key = Values.number(text);
    checkArgument(key <= 0xffff, "expected a 16-bit key, not %s", text);
    return key;
  }
}
