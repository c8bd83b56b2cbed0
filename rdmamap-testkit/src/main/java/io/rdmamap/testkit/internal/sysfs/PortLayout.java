package io.rdmamap.testkit.internal.sysfs;

import io.rdmamap.testkit.internal.fs.Failure;
import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.sysfs.Driver.Transport;
import java.util.Set;

/** Writes a port's attributes and counters. */
public final class PortLayout {
  private PortLayout() {}

  public static void write(Node port, Driver driver, String rate, int lid) {
    boolean infiniband = driver.transport == Transport.INFINIBAND;
    port.put("state", "4: ACTIVE")
        .put("phys_state", "5: LinkUp")
        .put("rate", rate)
        .put("link_layer", driver.transport.linkLayer)
        .put("lid", "0x" + Integer.toHexString(infiniband ? lid : driver.number("ethernetLid")))
        .put("sm_lid", infiniband ? "0x1" : "0x0")
        .put("lid_mask_count", driver.number("lidMaskCount"))
        .put("sm_sl", 0)
        .put("cap_mask", "0x" + Spelling.hex(driver.number("capabilities"), 8));
    for (int slot = 0, slots = driver.number("pkeySlots"); slot < slots; slot++) {
      port.dir("pkeys").put(Integer.toString(slot), slot == 0 ? "0xffff" : "0x0000");
    }
    fill(port, "counters", driver.counters("counters"), driver.legacy ? "N/A (no PMA)" : "0");
    writeHwCounters(port, driver.counters("portHwCounters"));
  }

  /** Makes all but the data and packet counts fail, as where firmware refuses the query. */
  public static void refuseErrorCounters(Node port) {
    for (String name : CounterNames.of("BASIC")) {
      if (!name.endsWith("_data") && !name.endsWith("_packets")) {
        port.at("counters").putError(name, Failure.EINVAL);
      }
    }
  }

  public static void writeHwCounters(Node owner, Set<String> names) {
    if (!names.isEmpty()) {
      fill(owner, "hw_counters", names, "0");
      owner.put("hw_counters/lifespan", 12); // The default of 10 ms, rounded up to jiffies.
    }
  }

  public static void writeCmCounters(Node owner) {
    CounterNames.CM_GROUPS.forEach(group -> fill(owner, group, CounterNames.CM_MESSAGES, "0"));
  }

  private static void fill(Node owner, String group, Set<String> names, String value) {
    if (!names.isEmpty()) {
      Node dir = owner.dir(group);
      names.forEach(name -> dir.put(name, value));
    }
  }
}
