package io.rdmamap.health;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.name.NaturalOrder;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A verdict, and the findings that led to it. */
@AutoValue
public abstract class HealthReport {
  private static final Comparator<Finding> ORDER =
      Comparator.comparing(Finding::severity)
          .reversed()
          .thenComparing(finding -> finding.device().orElse(""), NaturalOrder.INSTANCE)
          .thenComparingInt(finding -> finding.port().orElse(-1));

  HealthReport() {}

  /** Returns the report that some findings about these ports amount to. */
  public static HealthReport of(List<Finding> findings, List<PortId> ports) {
    ImmutableList<Finding> sorted = ImmutableList.sortedCopyOf(ORDER, findings);
    return new AutoValue_HealthReport(
        sorted.isEmpty() ? Verdict.HEALTHY : sorted.get(0).severity().verdict(),
        sorted,
        ImmutableList.copyOf(ports));
  }

  /** What the most severe finding means. A known fault outranks missing data. */
  public abstract Verdict verdict();

  /**
   * Returns the verdict on one device, by its own findings. It is {@code UNKNOWN} at best if none
   * of the device's ports was judged, or if a rule could not run for the host as a whole.
   */
  public final Verdict verdict(String device) {
    boolean judged = portIds().stream().anyMatch(port -> port.device().equals(device));
    return reasons().stream()
        .filter(finding -> finding.device().map(device::equals).orElseGet(() -> blindsAll(finding)))
        .map(finding -> finding.severity().verdict())
        .findFirst()
        .orElse(judged ? Verdict.HEALTHY : Verdict.UNKNOWN);
  }

  /** A count of ports that cannot be settled says nothing against a device that was read. */
  private static boolean blindsAll(Finding finding) {
    return finding.severity() == Severity.UNKNOWN && !finding.rule().equals(PortRules.EXPECTED);
  }

  /** All findings, the most severe first, then by port. */
  public abstract ImmutableList<Finding> findings();

  /** Returns the findings of one rule, such as {@code link-flap}. */
  public final ImmutableList<Finding> findingsOfRule(String rule) {
    return findings().stream().filter(f -> f.rule().equals(rule)).collect(toImmutableList());
  }

  /** Returns the findings about one device and its ports. */
  public final ImmutableList<Finding> findingsOnDevice(String device) {
    return findings().stream()
        .filter(f -> f.device().equals(Optional.of(device)))
        .collect(toImmutableList());
  }

  /** The ports that were judged; see {@link Inspection#ports}. */
  public abstract ImmutableList<PortId> portIds();

  /**
   * Returns whether every rule that the verdict needs could run. A fault may hide that one could
   * not.
   */
  public final boolean isConclusive() {
    return findings().stream().noneMatch(finding -> finding.severity() == Severity.UNKNOWN);
  }

  /** Returns the findings that keep the verdict from being {@code HEALTHY}. */
  public final ImmutableList<Finding> reasons() {
    return findings().stream()
        .filter(finding -> finding.severity().verdict() != Verdict.HEALTHY)
        .collect(toImmutableList());
  }
}
