package io.rdmamap.health;

import io.rdmamap.RdmaSettings;
import io.rdmamap.device.PciFunction;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.PciSettings;
import java.util.List;

/** A rule on a host's settings. Evidence without them is judged as settings that show nothing. */
abstract class SettingsRule implements HealthRule {
  static final Probe<HostSettings> SETTINGS =
      Probe.of("settings", HostSettings.class, RdmaSettings::read).onlyAtTheLastLook();
  private static final HostSettings NONE = HostSettings.builder().build();

  private final String name;

  SettingsRule(String name) {
    this.name = name;
  }

  abstract List<Finding> check(Inspection inspection, HostSettings settings);

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final List<Probe<?>> probes() {
    return List.of(SETTINGS);
  }

  @Override
  public final List<Finding> check(Inspection inspection) {
    return check(inspection, settingsIn(inspection.evidence()));
  }

  static HostSettings settingsIn(Evidence evidence) {
    return evidence.input(HostSettings.class).orElse(NONE);
  }

  /** Returns the GPUs that are this host's own to use. */
  static List<PciFunction> gpus(HostSettings settings) {
    return settings.pciFunctions().stream()
        .filter(each -> each.kind() == PciSettings.Kind.GPU)
        .map(PciSettings::function)
        .filter(gpu -> !gpu.isHandedOver())
        .toList();
  }

  final Finding.Builder finding(Severity severity, String message) {
    return Finding.builder(name, severity, message);
  }

  final Finding skipped(String reason) {
    return Finding.skipped(name, reason);
  }
}
