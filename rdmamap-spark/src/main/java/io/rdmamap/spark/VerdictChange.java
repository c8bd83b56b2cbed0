package io.rdmamap.spark;

import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Verdict;
import java.util.List;
import java.util.Optional;

/**
 * A host's verdict has changed, or its first one is not {@code HEALTHY}.
 *
 * @param host the host, named as in a {@link ClusterSurvey}
 * @param earlier the verdict before; empty if this is the first
 * @param report the new verdict, and its reasons
 * @param stages the IDs of the stages that had a task on the host since the look before, ascending
 */
public record VerdictChange(
    String host, Optional<Verdict> earlier, HealthReport report, List<Integer> stages) {

  @Override
  public String toString() {
    return host()
        + " is "
        + report().verdict()
        + earlier().map(verdict -> ", and was " + verdict).orElse("")
        + (stages().isEmpty() ? "" : ", during stages " + stages())
        + (report().reasons().isEmpty() ? "" : ": " + report().reasons());
  }
}
