package io.rdmamap.cli.internal.crosscheck;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Compares InfiniBand's counters with {@code perfquery}, which asks each local port's agent. */
final class PerfqueryCheck {
  private static final Pattern FIELD = Pattern.compile("(?m)^(\\w+):\\.*(\\d{1,20})$");

  /** The kernel takes these from the extended set if the adapter has one, and no others. */
  private static final ImmutableMap<String, String> TRAFFIC =
      ImmutableMap.<String, String>builder()
          .put("PortXmitData", "port_xmit_data")
          .put("PortRcvData", "port_rcv_data")
          .put("PortXmitPkts", "port_xmit_packets")
          .put("PortRcvPkts", "port_rcv_packets")
          .put("PortUnicastXmitPkts", "unicast_xmit_packets")
          .put("PortUnicastRcvPkts", "unicast_rcv_packets")
          .put("PortMulticastXmitPkts", "multicast_xmit_packets")
          .put("PortMulticastRcvPkts", "multicast_rcv_packets")
          .build();

  private static final ImmutableMap<String, String> FILES =
      ImmutableMap.<String, String>builder()
          .putAll(TRAFFIC)
          .put("SymbolErrorCounter", "symbol_error")
          .put("LinkErrorRecoveryCounter", "link_error_recovery")
          .put("LinkDownedCounter", "link_downed")
          .put("PortRcvErrors", "port_rcv_errors")
          .put("PortRcvRemotePhysicalErrors", "port_rcv_remote_physical_errors")
          .put("PortRcvSwitchRelayErrors", "port_rcv_switch_relay_errors")
          .put("PortXmitDiscards", "port_xmit_discards")
          .put("PortXmitConstraintErrors", "port_xmit_constraint_errors")
          .put("PortRcvConstraintErrors", "port_rcv_constraint_errors")
          .put("LocalLinkIntegrityErrors", "local_link_integrity_errors")
          .put("ExcessiveBufferOverrunErrors", "excessive_buffer_overrun_errors")
          .put("VL15Dropped", "VL15_dropped")
          .put("PortXmitWait", "port_xmit_wait")
          .build();

  private PerfqueryCheck() {}

  static void run(RdmaHost host, Inventory inventory, Tools tools, Ledger ledger) {
    for (RdmaPort port : inventory.ports()) {
      if (port.linkLayer().equals(LinkLayer.INFINIBAND) && port.isActive()) {
        compare(host, port.id(), tools, ledger);
      } else {
        ledger.skip(port.id(), "perfquery needs an active InfiniBand port");
      }
    }
  }

  private static void compare(RdmaHost host, PortId port, Tools tools, Ledger ledger) {
    CounterSelection selection =
        CounterSelection.groups(CounterGroup.PORT).on(DeviceFilter.onlyPorts(List.of(port)));
    CounterSnapshot before = host.counters(selection);
    Map<String, BigInteger> theirs;
    try {
      theirs = ask(tools, port);
    } catch (Tools.NoAnswer e) {
      ledger.skip(port, "perfquery " + e.getMessage() + " (it usually needs root)");
      return;
    }
    try {
      theirs.putAll(Maps.filterKeys(ask(tools, port, "-x"), TRAFFIC::containsValue));
    } catch (Tools.NoAnswer e) {
      theirs.keySet().removeAll(TRAFFIC.values());
      ledger.skip(port, "traffic: perfquery -x " + e.getMessage());
    }
    List<CounterSnapshot> ours = List.of(before, host.counters(selection));
    theirs.forEach((file, value) -> ledger.counter(port, CounterGroup.PORT, file, ours, value));
  }

  /** With no LID, perfquery asks the local port. It resets counters only for -r or -R. */
  private static Map<String, BigInteger> ask(Tools tools, PortId port, String... options)
      throws Tools.NoAnswer {
    List<String> command =
        new ArrayList<>(
            List.of("perfquery", "-C", port.device(), "-P", Integer.toString(port.number())));
    command.addAll(List.of(options));
    Map<String, BigInteger> byFile = new LinkedHashMap<>();
    FIELD
        .matcher(tools.run(command.toArray(String[]::new)))
        .results()
        .filter(field -> FILES.containsKey(field.group(1)))
        .forEach(field -> byFile.put(FILES.get(field.group(1)), new BigInteger(field.group(2))));
    if (byFile.isEmpty()) {
      throw new Tools.NoAnswer("printed no counters");
    }
    return byFile;
  }
}
