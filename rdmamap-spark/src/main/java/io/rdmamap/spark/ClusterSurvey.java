package io.rdmamap.spark;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fleet.FleetComparison;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.health.HealthReport;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.spark.Messages.Answer;
import java.util.Map;
import java.util.TreeMap;

/**
 * Every executor host at one time. A host has the name that Spark gave its first executor, with
 * {@code #2} and so on where machines share a name.
 *
 * @param inventories the devices of each host that answered
 * @param reports the verdict on each host that answered
 * @param comparison which of the hosts that answered are equal, and how the odd ones differ
 * @param failures the hosts that failed, were lost or did not answer in time, each with the cause
 */
public record ClusterSurvey(
    Map<String, Inventory> inventories,
    Map<String, HealthReport> reports,
    FleetComparison comparison,
    Map<String, String> failures) {
  static ClusterSurvey of(Map<String, Answer> answers, Map<String, String> unanswered) {
    Map<String, Inventory> inventories = new TreeMap<>();
    Map<String, HealthReport> reports = new TreeMap<>();
    Map<String, HostProfile> profiles = new TreeMap<>();
    Map<String, String> failures = new TreeMap<>(unanswered);
    answers.forEach(
        (host, answer) -> {
          if (answer.failure() != null) {
            failures.put(host, answer.failure());
            return;
          }
          try {
            Inventory inventory = RdmaJson.read(answer.inventory(), Inventory.class);
            HealthReport report = RdmaJson.read(answer.health(), HealthReport.class);
            profiles.put(host, HostProfile.parse(answer.profile()));
            inventories.put(host, inventory);
            reports.put(host, report);
          } catch (RdmaException | IllegalArgumentException e) {
            failures.put(host, "its answer cannot be read: " + e.getMessage());
          }
        });
    return new ClusterSurvey(
        ImmutableMap.copyOf(inventories),
        ImmutableMap.copyOf(reports),
        FleetComparison.of(profiles),
        ImmutableMap.copyOf(failures));
  }
}
