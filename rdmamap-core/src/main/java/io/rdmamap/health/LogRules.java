package io.rdmamap.health;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.DeviceDelta;
import io.rdmamap.device.PciFunction;
import io.rdmamap.internal.health.NewLines;
import io.rdmamap.internal.health.Words;
import io.rdmamap.queue.AdapterFault;
import io.rdmamap.queue.CqOverrun;
import io.rdmamap.queue.KernelLog;
import io.rdmamap.settings.HostSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The rules on what drivers have written to the kernel log. */
final class LogRules {
  private static final String OVERRUN = "cq-overrun";
  private static final String FAULT = "adapter-log";

  private static final String COUNTER = "num_cqovf";
  private static final String ADVICE =
      "find the application: it must poll sooner, or size its CQ for all the work that it posts";

  /** Most adapters of these drivers have nothing to do with RDMA. */
  private static final ImmutableSet<String> ETHERNET_DRIVERS =
      ImmutableSet.of("bnxt_en", "i40e", "ice", "ionic", "mana");

  private LogRules() {}

  static List<HealthRule> all() {
    return List.of(
        Rule.of(OVERRUN, LogRules::cqOverrun).reading(CounterSelection.named(COUNTER)),
        Rule.of(FAULT, LogRules::adapterLog));
  }

  /** No completion queue has overrun, by the kernel log or by mlx4's counter. */
  private static List<Finding> cqOverrun(Inspection inspection) {
    Evidence evidence = inspection.evidence();
    List<Finding> findings = new ArrayList<>();
    for (DeviceDelta device :
        evidence.delta().map(CounterDelta::devices).orElse(ImmutableList.of())) {
      Change change = device.change(COUNTER);
      if (change.hasRisen()) {
        String rise = change.minimumIncrease().orElseThrow().toString();
        findings.add(
            overrun(Severity.DEGRADED, COUNTER + " rose by " + rise, rise)
                .device(device.name())
                .build());
      }
    }
    if (evidence.input(KernelLog.class).isEmpty()) {
      findings.add(Rule.lacks(OVERRUN, KernelLog.class, "the kernel log", evidence).orElseThrow());
    }
    doubt(OVERRUN, evidence).ifPresent(findings::add);
    for (NewLines<CqOverrun> lines :
        NewLines.<CqOverrun>in(
            logged(evidence.earlier(), KernelLog::cqOverruns),
            logged(Optional.of(evidence), KernelLog::cqOverruns),
            CqOverrun::device,
            CqOverrun::line,
            CqOverrun::count)) {
      Optional<String> device = lines.last().device();
      Finding.Builder finding =
          overrun(
              device.isEmpty() && inspection.isNarrowed() ? Severity.NOTE : Severity.DEGRADED,
              "the kernel log has "
                  + Words.count(lines.count(), "completion queue overrun")
                  + "; the last is: "
                  + lines.last().line(),
              Integer.toString(lines.count()));
      findings.add(device.map(finding::device).orElse(finding).build());
    }
    return findings;
  }

  private static Finding.Builder overrun(Severity severity, String message, String value) {
    return Finding.builder(OVERRUN, severity, message).value(value).limit("0").advice(ADVICE);
  }

  /** No driver has logged a fault of its adapter. */
  private static List<Finding> adapterLog(Inspection inspection) {
    Evidence evidence = inspection.evidence();
    if (evidence.input(KernelLog.class).isEmpty()) {
      return List.of(Rule.lacks(FAULT, KernelLog.class, "the kernel log", evidence).orElseThrow());
    }
    Stream<Finding> found =
        NewLines.<AdapterFault>in(
                logged(evidence.earlier(), KernelLog::adapterFaults),
                logged(Optional.of(evidence), KernelLog::adapterFaults),
                fault -> List.of(fault.kind(), fault.device(), fault.pciAddress()),
                AdapterFault::line,
                AdapterFault::count)
            .stream()
            .map(alike -> judge(alike, inspection));
    return Stream.concat(found, doubt(FAULT, evidence).stream()).toList();
  }

  private static <T> List<T> logged(Optional<Evidence> moment, Function<KernelLog, List<T>> lines) {
    return moment.flatMap(evidence -> evidence.input(KernelLog.class)).map(lines).orElse(List.of());
  }

  /** What was found in a part of the log may be harmless, and says nothing of the rest. */
  static Optional<Finding> doubt(String rule, Evidence evidence) {
    return evidence
        .input(KernelLog.class)
        .flatMap(KernelLog::doubt)
        .map(why -> Finding.builder(rule, Severity.UNKNOWN, why).build());
  }

  private static Finding judge(NewLines<AdapterFault> alike, Inspection inspection) {
    AdapterFault last = alike.last();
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
                FAULT,
                matters(last, inspection) ? Severity.DEGRADED : Severity.NOTE,
                "the kernel log shows %s; the last of %s is: %s"
                    .formatted(words.get(0), Words.count(alike.count(), "line"), last.line()))
            .value(Integer.toString(alike.count()))
            .limit("0")
            .advice(words.get(1));
    return last.device().map(finding::device).orElse(finding).build();
  }

  private static boolean matters(AdapterFault fault, Inspection inspection) {
    Optional<String> device = fault.device();
    if (isAboutNoSlot(fault, inspection)) {
      return false;
    } else if (device.isEmpty()) {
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
    if (fault.pciAddress().filter(inspection.rails().lost()::containsKey).isPresent()) {
      return true;
    }
    return !ETHERNET_DRIVERS.contains(fault.driver())
        && (!inspection.isNarrowed()
            || fault
                .pciAddress()
                .flatMap(inspection.evidence().settings()::pciFunction)
                .filter(adapter -> DeviceRules.lacksDevice(adapter, inspection))
                .filter(adapter -> DeviceRules.isInScope(adapter, inspection))
                .isPresent());
  }

  /** Where the GPU is on the processor's package, the adapter is on the board and has no slot. */
  private static boolean isAboutNoSlot(AdapterFault fault, Inspection inspection) {
    HostSettings settings = inspection.evidence().settings();
    List<PciFunction> gpus = inspection.gpus();
    return fault.kind() == AdapterFault.Kind.POWER
        && fault.line().contains("PCIe slot")
        && gpus.size() == 1
        && PcieLinkRule.hasPlaceholderLink(gpus.get(0), settings);
  }
}
