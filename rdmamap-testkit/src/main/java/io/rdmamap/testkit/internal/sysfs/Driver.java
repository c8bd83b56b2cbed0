package io.rdmamap.testkit.internal.sysfs;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a driver puts in sysfs: a row of {@code drivers.properties}. */
public final class Driver {
  public enum Transport {
    INFINIBAND("1: CA", "InfiniBand"),
    ROCE("1: CA", "Ethernet"),
    IWARP("4: RNIC", "Ethernet"),
    EFA("7: unspecified", "Unknown");

    public final String nodeType;
    final String linkLayer;

    Transport(String nodeType, String linkLayer) {
      this.nodeType = nodeType;
      this.linkLayer = linkLayer;
    }

    public boolean isEthernet() {
      return this == ROCE || this == IWARP;
    }

    /** Whether its ports have umad nodes and CM statistics. */
    public boolean hasManagementDatagrams() {
      return this == INFINIBAND || this == ROCE;
    }
  }

  /** What a driver makes its GUIDs from. */
  public enum Guids {
    /** The firmware's, with one system image for all the functions of a card. */
    CARD,
    /** The firmware's, with the first card's as the system image of every card. */
    HOST,
    /** The MAC address of each function's own netdev. */
    MAC
  }

  private static final Table ROWS = new Table("drivers");
  private static final Splitter ITEMS = Splitter.on(';').trimResults();

  static final String MULTIPLANE_CAPABILITIES = cell("CONNECTX8", "capabilities");
  static final String PLANE_CAPABILITIES = cell("PLANES", "capabilities");

  public final Transport transport;
  public final String rate;

  /** Null for a software device. */
  public final @Nullable PciModel pci;

  public final Map<String, String> attributes;
  public final int ports;
  public final int gidSlots;
  public final int verbsAbi;
  public final boolean legacy;
  public final Guids guids;
  public final List<String> gidTypes;
  private final String row;

  public Driver(String row) {
    this.row = row;
    transport = Transport.valueOf(cell(row, "transport"));
    rate = cell(row, "rate");
    pci = cell(row, "pci").isEmpty() ? null : PciModel.of(cell(row, "pci"));
    attributes = ITEMS.withKeyValueSeparator('=').split(cell(row, "files"));
    ports = number("ports");
    gidSlots = number("gidSlots");
    verbsAbi = number("verbsAbi");
    legacy = Boolean.parseBoolean(cell(row, "legacy"));
    guids = Guids.valueOf(cell(row, "guids"));
    gidTypes = ITEMS.splitToList(cell(row, "gidTypes"));
  }

  public int number(String column) {
    return Long.decode(cell(row, column)).intValue();
  }

  public Set<String> counters(String column) {
    return CounterNames.of(cell(row, column));
  }

  private static String cell(String row, String column) {
    String own = ROWS.get(row + "." + column);
    if (own != null || row.equals("DEFAULT")) {
      return Strings.nullToEmpty(own);
    }
    return cell(Objects.requireNonNullElse(ROWS.get(row + ".like"), "DEFAULT"), column);
  }
}
