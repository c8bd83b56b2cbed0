package io.rdmamap.health;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import io.rdmamap.queue.AdapterFault;
import io.rdmamap.queue.KernelLog;
import io.rdmamap.settings.PciSettings;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** No driver has logged a fault of its adapter. */
final class AdapterLogRule implements HealthRule {
  private static final String NAME = "adapter-log";

  /** Most adapters of these drivers have nothing to do with RDMA. */
  private static final ImmutableSet<String> ETHERNET_DRIVERS =
      ImmutableSet.of("bnxt_en", "i40e", "ice", "ionic", "mana");

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    Evidence evidence = inspection.evidence();
    if (evidence.input(KernelLog.class).isEmpty()) {
      return List.of(Finding.skipped(NAME, "needs the kernel log"));
    }
    List<AdapterFault> faults =
        evidence.newLines(
            moment ->
                moment
                    .input(KernelLog.class)
                    .map(KernelLog::adapterFaults)
                    .orElse(ImmutableList.of()),
            AdapterFault::line);
    Stream<Finding> found =
        Multimaps.index(faults, fault -> List.of(fault.kind(), fault.device(), fault.pciAddress()))
            .asMap()
            .values()
            .stream()
            .map(alike -> judge(alike, inspection));
    return Stream.concat(found, doubt(NAME, evidence).stream()).toList();
  }

  /** What was found in a part of the log may be harmless, and says nothing of the rest. */
  static Optional<Finding> doubt(String rule, Evidence evidence) {
    return evidence
        .input(KernelLog.class)
        .flatMap(KernelLog::doubt)
        .map(why -> Finding.builder(rule, Severity.UNKNOWN, why).build());
  }

  private static Finding judge(Collection<AdapterFault> alike, Inspection inspection) {
    AdapterFault last = requireNonNull(Iterables.getLast(alike));
    String at = last.pciAddress().map(Object::toString).orElse("ADDRESS");
    String reload = "devlink dev reload pci/" + at;
    List<String> words =
        switch (last.kind()) {
          case POWER ->
              List.of(
                  "too little power, for which an adapter shuts its ports down",
                  "connect its power cable, or move it to a slot that gives more (SlotPowerLimit in lspci -vv)");
          case TEMPERATURE ->
              List.of(
                  "overheating, which ends in a shutdown",
                  "check the fans and the airflow; sensors shows the temperature");
          case FIRMWARE ->
              List.of(
                  "a firmware fault, which breaks connections",
                  "read devlink health show pci/"
                      + at
                      + ", then "
                      + reload
                      + " and update the firmware");
          case COMMAND_TIMEOUT ->
              List.of(
                  "commands that timed out, as they do when firmware hangs",
                  reload + ", or power-cycle the host, and update the firmware");
          case MODULE ->
              List.of(
                  "a cable or transceiver fault, which costs the link",
                  "reseat or replace it; ethtool -m NETDEV shows what it reports");
          case STALL ->
              List.of(
                  "a stalled queue or driver, which stops traffic while the port stays up",
                  reload + ", or reboot, and update the driver and the firmware");
          case RESET ->
              List.of(
                  "an adapter that was reset after an error or given up, which breaks connections",
                  "if it has not come back, " + reload + " or power-cycle the host");
        };
    Finding.Builder finding =
        Finding.builder(
                NAME,
                matters(last, inspection) ? Severity.DEGRADED : Severity.NOTE,
                "the kernel log shows %s; the last of %s is: %s"
                    .formatted(words.get(0), Words.count(alike.size(), "line"), last.line()))
            .value(Integer.toString(alike.size()))
            .limit("0")
            .advice(words.get(1));
    return last.device().map(finding::device).orElse(finding).build();
  }

  private static boolean matters(AdapterFault fault, Inspection inspection) {
    Optional<String> device = fault.device();
    if (device.isEmpty()) {
      // With no port in use the verdict is worse than degraded, and must stay so.
      return !inspection.ports().isEmpty() && mattersWithoutDevice(fault, inspection);
    }
    // What is plugged into a spare socket harms nobody.
    return fault.kind() != AdapterFault.Kind.MODULE
        || inspection.devices().stream().anyMatch(each -> each.name().equals(device.get()))
        || inspection.rails().all().stream().anyMatch(rail -> rail.device().equals(device.get()));
  }

  /** Dead firmware takes the device with it. Only the bus tells that from a device out of scope. */
  private static boolean mattersWithoutDevice(AdapterFault fault, Inspection inspection) {
    Optional<PciSettings> bare =
        fault
            .pciAddress()
            .flatMap(SettingsRule.settingsIn(inspection.evidence())::pciFunction)
            .filter(adapter -> AdapterMissingRule.lacksDevice(adapter, inspection))
            .filter(adapter -> AdapterMissingRule.isInScope(adapter, inspection));
    return ETHERNET_DRIVERS.contains(fault.driver())
        ? fault.kind() != AdapterFault.Kind.MODULE
            && bare.filter(adapter -> AdapterMissingRule.isLikeARail(adapter, inspection))
                .isPresent()
        : !inspection.isNarrowed() || bare.isPresent();
  }
}
