package io.rdmamap.fleet;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Names one fact of a device, or of one of its ports. Profiles that users keep hold the names. */
record Property(OptionalInt port, String name) {
  static final Property PRESENCE = of("presence");
  static final String PRESENT = "present";
  static final String ABSENT = "absent";
  static final Property MODEL = of("model");
  static final Property PORTS = of("ports");

  /** Begins the names of a port's quality-of-service settings. */
  static final String QOS = "qos.";

  private static final ImmutableList<String> OF_DEVICES =
      ImmutableList.of(
          "model",
          "boardId",
          "driver",
          "firmwareVersion",
          "pcieLink",
          "pcieWidth",
          "pcieUplink",
          "numaNode",
          "nearestGpu",
          "virtualFunctions",
          "ports");
  private static final ImmutableList<String> OF_PORTS =
      ImmutableList.of("role", "linkLayer", "state", "rate", "mtu", "bondMode", "bondMembersUp");
  private static final ImmutableList<String> OF_QOS =
      ImmutableList.of(
          QOS + "pfcPriorities",
          QOS + "globalPause",
          QOS + "trust",
          QOS + "dscpMap",
          QOS + "rocePriority",
          QOS + "ets",
          QOS + "ecnNotifyPriorities",
          QOS + "ecnReactPriorities",
          QOS + "cnpDscp",
          QOS + "cnpPriority",
          QOS + "forcedTrafficClass",
          QOS + "rdmaCmTrafficClass",
          QOS + "rdmaCmMode");

  static Property of(String name) {
    return new Property(OptionalInt.empty(), name);
  }

  static Property of(int port, String name) {
    return new Property(OptionalInt.of(port), name);
  }

  /** Refuses a name that no host has, since a misspelt line would otherwise check nothing. */
  static Property parse(@Nullable String port, String typed) {
    String name = spelling(typed);
    boolean ofDevice = OF_DEVICES.contains(name);
    checkArgument(ofDevice || port != null, "%s belongs to a port: put \"port 1\" before it", name);
    checkArgument(!ofDevice || port == null, "%s belongs to the device, not to a port", name);
    return port == null ? of(name) : of(Integer.parseInt(port), name);
  }

  static String spelling(String typed) {
    Iterable<String> names = Iterables.concat(OF_DEVICES, OF_PORTS, OF_QOS);
    for (String name : names) {
      if (Ascii.equalsIgnoreCase(name, typed)) {
        return name;
      }
    }
    throw new IllegalArgumentException(
        "no property is named \"" + typed + "\"; there are " + String.join(", ", names));
  }

  /** Returns whether this says what a device is for, rather than how it is doing. */
  boolean isDesign() {
    return equals(MODEL) || name.equals("driver") || name.equals("linkLayer");
  }

  @Override
  public String toString() {
    return port.isPresent() ? "port " + port.getAsInt() + " " + name : name;
  }
}
