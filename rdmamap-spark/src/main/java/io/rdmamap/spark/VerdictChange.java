package io.rdmamap.spark;

import com.google.auto.value.AutoValue;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Verdict;
import java.util.List;
import java.util.Optional;

/** A host's verdict has changed, or its first one is not {@code HEALTHY}. */
@AutoValue
@SuppressWarnings("AutoValueImmutableFields") // Guava is relocated, so callers get the JDK's types.
public abstract class VerdictChange {
  VerdictChange() {}

  static VerdictChange of(
      String host, Optional<Verdict> earlier, HealthReport report, List<Integer> stages) {
    return new AutoValue_VerdictChange(host, earlier, report, List.copyOf(stages));
  }

  /** The host, named as in a {@link ClusterSurvey}. */
  public abstract String host();

  /** The verdict before; empty if this is the first. */
  public abstract Optional<Verdict> earlier();

  /** The new verdict, and its reasons. */
  public abstract HealthReport report();

  /** The IDs of the stages that had a task on the host since the look before, ascending. */
  public abstract List<Integer> stages();

  @Override
  public final String toString() {
    return host()
        + " is "
        + report().verdict()
        + earlier().map(verdict -> ", and was " + verdict).orElse("")
        + (stages().isEmpty() ? "" : ", during stages " + stages())
        + (report().reasons().isEmpty() ? "" : ": " + report().reasons());
  }
}
