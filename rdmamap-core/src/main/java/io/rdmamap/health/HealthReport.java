package io.rdmamap.health;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.name.NaturalOrder;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A verdict, and the findings that led to it.
 *
 * @param findings all of them, the most severe first, then by port
 * @param portIds the ports that were judged; see {@link Inspection#ports}
 */
public record HealthReport(ImmutableList<Finding> findings, ImmutableList<PortId> portIds) {
  private static final Comparator<Finding> ORDER =
      Comparator.comparing(Finding::severity)
          .reversed()
          .thenComparing(finding -> finding.device().orElse(""), NaturalOrder.INSTANCE)
          .thenComparingInt(finding -> finding.port().orElse(-1));

  /** Sorts the findings. */
  public HealthReport {
    findings = ImmutableList.sortedCopyOf(ORDER, findings);
  }

  /** Returns the report that some findings about these ports amount to. */
  public static HealthReport of(List<Finding> findings, List<PortId> ports) {
    return new HealthReport(ImmutableList.copyOf(findings), ImmutableList.copyOf(ports));
  }

  /** Returns what the most severe finding means. A known fault outranks missing data. */
  public Verdict verdict() {
    return findings.isEmpty() ? Verdict.HEALTHY : findings.get(0).severity().verdict();
  }

  /**
   * Returns the verdict on one device, by its own findings. It is {@code UNKNOWN} at best if none
   * of the device's ports was judged, or if a rule could not run for the host as a whole.
   */
  public Verdict verdict(String device) {
    boolean judged = portIds.stream().anyMatch(port -> port.device().equals(device));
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

  /** Returns the findings of one rule, such as {@code link-flap}. */
  public ImmutableList<Finding> findingsOfRule(String rule) {
    return findings.stream().filter(f -> f.rule().equals(rule)).collect(toImmutableList());
  }

  /** Returns the findings about one device and its ports. */
  public ImmutableList<Finding> findingsOnDevice(String device) {
    return findings.stream()
        .filter(f -> f.device().equals(Optional.of(device)))
        .collect(toImmutableList());
  }

  /**
   * Returns whether every rule that the verdict needs could run. A fault may hide that one could
   * not.
   */
  public boolean isConclusive() {
    return findings.stream().noneMatch(finding -> finding.severity() == Severity.UNKNOWN);
  }

  /** Returns the findings that keep the verdict from being {@code HEALTHY}. */
  public ImmutableList<Finding> reasons() {
    return findings.stream()
        .filter(finding -> finding.severity().verdict() != Verdict.HEALTHY)
        .collect(toImmutableList());
  }
}
