package io.rdmamap.netlink.cable;

import com.google.common.collect.ImmutableList;
import io.rdmamap.cable.Cables;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.Probe;
import io.rdmamap.internal.cable.KeptModules;
import java.time.Duration;

/** Rules on the physical layer, which {@code HealthPolicy.installed()} has. */
public final class CableRules {
  /** Light and heat drift over minutes, and a module is slow to read. */
  private static final Duration MODULE_AGE = Duration.ofMinutes(1);

  private CableRules() {}

  /**
   * Returns these rules. They share one reading, in which a real module is read once a minute at
   * most while its link stays as it is.
   *
   * <ul>
   *   <li>{@code fec-uncorrectable}: errors got past correction while the link stayed up.
   *   <li>{@code bit-error-ratio}: correction had to repair more than 1 bit in 100,000.
   *   <li>{@code module-light}: a lane is dark, or its light is beyond the module's own limits.
   *   <li>{@code temperature}: a module or an adapter is beyond its own limits.
   *   <li>{@code pcie-errors}: the adapter, or a bridge above it, reported errors.
   *   <li>{@code firmware-health}: a devlink health reporter failed or recovered.
   * </ul>
   */
  public static ImmutableList<HealthRule> standard() {
    KeptModules kept = new KeptModules(MODULE_AGE, null);
    Probe<Cables> probe =
        Probe.of("cables", Cables.class, (host, all) -> new CableReader(host, kept).read(all));
    return ImmutableList.of(
        new CableRule("fec-uncorrectable", probe, true, FecChecks::uncorrectable),
        new CableRule("bit-error-ratio", probe, true, FecChecks::rawRatio),
        new CableRule("module-light", probe, false, ModuleChecks::light),
        new CableRule("temperature", probe, false, ModuleChecks::temperature),
        new CableRule("pcie-errors", probe, true, AdapterChecks::pcie),
        new CableRule("firmware-health", probe, false, AdapterChecks::reporters));
  }
}
