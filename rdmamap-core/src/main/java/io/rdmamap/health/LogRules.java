package io.rdmamap.health;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.DeviceDelta;
import io.rdmamap.device.PciFunction;
import io.rdmamap.internal.health.NewLines;
import io.rdmamap.internal.health.Words;
import io.rdmamap.queue.AdapterFault;
import io.rdmamap.queue.CqOverrun;
import io.rdmamap.queue.KernelLog;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The rules on what drivers have written to the kernel log. */
final class LogRules extends Check {
  static final String OVERRUNS = "num_cqovf";

  /** Most adapters of these drivers have nothing to do with RDMA. */
  private static final ImmutableSet<String> ETHERNET_DRIVERS =
      ImmutableSet.of("bnxt_en", "i40e", "ice", "ionic", "mana");

  LogRules(String rule, Inspection inspection) {
    super(rule, inspection);
  }

  /** No completion queue has overrun, by the kernel log or by mlx4's counter. */
  void cqOverrun() {
    for (DeviceDelta device :
        evidence.delta().map(CounterDelta::devices).orElse(ImmutableList.of())) {
      Change change = device.change(OVERRUNS);
      if (change.hasRisen()) {
        BigInteger rise = change.minimumIncrease().orElseThrow();
        overrun(Severity.DEGRADED, OVERRUNS + " rose by " + rise, rise).device(device.name());
      }
    }
    reportGaps();
    for (var lines :
        newLines(KernelLog::cqOverruns, CqOverrun::device, CqOverrun::line, CqOverrun::count)) {
      CqOverrun last = lines.last();
      boolean mayBeOthers = last.device().isEmpty() && inspection.isNarrowed();
      String overruns = Words.count(lines.count(), "completion queue overrun");
      String message = "the kernel log has " + overruns + "; the last is: " + last.line();
      overrun(mayBeOthers ? Severity.NOTE : Severity.DEGRADED, message, lines.count())
          .device(last.device());
    }
  }

  private Finding.Builder overrun(Severity severity, String message, Number count) {
    return report(severity, message)
        .measured(count, 0)
        .advice(
            "find the application: it must poll sooner, or size its CQ for all the work that it posts");
  }

  /** No driver has logged a fault of its adapter. */
  void adapterLog() {
    Function<AdapterFault, Object> subject = f -> List.of(f.kind(), f.device(), f.pciAddress());
    newLines(KernelLog::adapterFaults, subject, AdapterFault::line, AdapterFault::count)
        .forEach(this::judge);
    reportGaps();
  }

  private <T> List<NewLines<T>> newLines(
      Function<KernelLog, List<T>> entries,
      Function<T, Object> subject,
      Function<T, String> text,
      ToLongFunction<T> count) {
    Function<Evidence, List<T>> logged =
        at -> at.input(KernelLog.class).map(entries).orElse(List.of());
    List<T> earlier = evidence.earlier().map(logged).orElse(List.of());
    return NewLines.in(earlier, logged.apply(evidence), subject, text, count);
  }

  /** What was found in a part of the log may be harmless, and says nothing of the rest. */
  private void reportGaps() {
    evidence
        .input(KernelLog.class)
        .ifPresentOrElse(
            log -> log.doubt().ifPresent(why -> report(Severity.UNKNOWN, why)),
            () -> reportLack(KernelLog.class, "the kernel log"));
  }

  private void judge(NewLines<AdapterFault> alike) {
    AdapterFault last = alike.last();
    String message =
        "the kernel log shows %s; the last of %s is: %s"
            .formatted(meaning(last), Words.count(alike.count(), "line"), last.line());
    report(matters(last) ? Severity.DEGRADED : Severity.NOTE, message)
        .device(last.device())
        .measured(alike.count(), 0)
        .advice(remedy(last));
  }

  private static String meaning(AdapterFault fault) {
    return switch (fault.kind()) {
      case POWER -> "too little power, for which an adapter shuts its ports down";
      case TEMPERATURE -> "overheating, which ends in a shutdown";
      case FIRMWARE -> "a firmware fault, which breaks connections";
      case COMMAND_TIMEOUT -> "commands that timed out, as they do when firmware hangs";
      case MODULE -> "a cable or transceiver fault, which costs the link";
      case STALL -> "a stalled queue or driver, which stops traffic while the port stays up";
      case RESET ->
          "an adapter that was reset after an error or given up, which breaks connections";
    };
  }

  private static String remedy(AdapterFault fault) {
    String at = fault.pciAddress().map(Object::toString).orElse("ADDRESS");
    String reload = "devlink dev reload pci/" + at;
    return switch (fault.kind()) {
      case POWER ->
          "connect its power cable, or move it to a slot that gives more (SlotPowerLimit in lspci -vv)";
      case TEMPERATURE -> "check the fans and the airflow; sensors shows the temperature";
      case FIRMWARE ->
          "read devlink health show pci/" + at + ", then " + reload + " and update the firmware";
      case COMMAND_TIMEOUT -> reload + ", or power-cycle the host, and update the firmware";
      case MODULE -> "reseat or replace it; ethtool -m NETDEV shows what it reports";
      case STALL -> reload + ", or reboot, and update the driver and the firmware";
      case RESET -> "if it has not come back, " + reload + " or power-cycle the host";
    };
  }

  private boolean matters(AdapterFault fault) {
    Optional<String> device = fault.device();
    if (isAboutNoSlot(fault)) {
      return false;
    } else if (device.isEmpty()) {
      // With no port in use the verdict is worse than degraded, and must stay so.
      return !inspection.ports().isEmpty() && mattersWithoutDevice(fault);
    }
    // What is plugged into a spare socket harms nobody.
    return fault.kind() != AdapterFault.Kind.MODULE
        || inspection.devices().stream().anyMatch(each -> each.name().equals(device.get()))
        || rails.all().stream().anyMatch(rail -> rail.device().equals(device.get()));
  }

  /** Dead firmware takes the device with it. Only the bus tells that from a device out of scope. */
  private boolean mattersWithoutDevice(AdapterFault fault) {
    if (fault.pciAddress().filter(rails.lost()::containsKey).isPresent()) {
      return true;
    }
    return !ETHERNET_DRIVERS.contains(fault.driver())
        && (!inspection.isNarrowed()
            || fault
                .pciAddress()
                .flatMap(settings::pciFunction)
                .filter(adapter -> DeviceRules.lacksDevice(adapter, inspection))
                .filter(adapter -> DeviceRules.isInScope(adapter, inspection))
                .isPresent());
  }

  /** Where the GPU is on the processor's package, the adapter is on the board and has no slot. */
  private boolean isAboutNoSlot(AdapterFault fault) {
    List<PciFunction> gpus = inspection.gpus();
    return fault.kind() == AdapterFault.Kind.POWER
        && fault.line().contains("PCIe slot")
        && gpus.size() == 1
        && PcieLinkRule.hasPlaceholderLink(gpus.get(0), settings);
  }
}
