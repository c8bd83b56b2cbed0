package io.rdmamap.testkit;

import io.rdmamap.testkit.Driver.Transport;
import io.rdmamap.testkit.internal.fs.Failure;
import io.rdmamap.testkit.internal.fs.Node;
import java.util.Set;

/** Writes a port's attributes and counters. */
final class PortLayout {
  private PortLayout() {}

  static void write(Node port, Driver driver, String rate, int lid) {
    boolean infiniband = driver.transport == Transport.INFINIBAND;
    port.put("state", "4: ACTIVE")
        .put("phys_state", "5: LinkUp")
        .put("rate", rate)
        .put("link_layer", driver.transport.linkLayer)
        .put("lid", "0x" + Integer.toHexString(infiniband ? lid : driver.ethernetLid))
        .put("sm_lid", infiniband ? "0x1" : "0x0")
        .put("lid_mask_count", driver.lidMaskCount)
        .put("sm_sl", 0)
        .put("cap_mask", "0x" + Spelling.hex(driver.capabilities, 8));
    if (driver.pkeySlots > 0) {
      Node keys = port.dir("pkeys");
      for (int i = 0; i < driver.pkeySlots; i++) {
        keys.put(Integer.toString(i), i == 0 ? "0xffff" : "0x0000");
      }
    }
    fill(port, "counters", driver.counters, driver.legacy ? "N/A (no PMA)" : "0");
    writeHwCounters(port, driver.portHwCounters);
  }

  /** Makes all but the data and packet counts fail, as where firmware refuses the query. */
  static void refuseErrorCounters(Node port) {
    for (String name : CounterNames.BASIC) {
      if (!name.endsWith("_data") && !name.endsWith("_packets")) {
        port.at("counters").putError(name, Failure.EINVAL);
      }
    }
  }

  static void writeHwCounters(Node owner, Set<String> names) {
    if (!names.isEmpty()) {
      fill(owner, "hw_counters", names, "0");
      owner.put("hw_counters/lifespan", 12); // The default of 10 ms, rounded up to jiffies.
    }
  }

  static void writeCmCounters(Node owner) {
    CounterNames.CM_GROUPS.forEach(group -> fill(owner, group, CounterNames.CM_MESSAGES, "0"));
  }

  private static void fill(Node owner, String group, Set<String> names, String value) {
    if (!names.isEmpty()) {
      Node dir = owner.dir(group);
      names.forEach(name -> dir.put(name, value));
    }
  }
}
