package io.rdmamap.spark;

import com.google.auto.value.AutoValue;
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
 */
@AutoValue
@SuppressWarnings("AutoValueImmutableFields") // Guava is relocated, so callers get the JDK's types.
public abstract class ClusterSurvey {
  ClusterSurvey() {}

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
    return new AutoValue_ClusterSurvey(
        ImmutableMap.copyOf(inventories),
        ImmutableMap.copyOf(reports),
        FleetComparison.of(profiles),
        ImmutableMap.copyOf(failures));
  }

  /** The devices of each host that answered. */
  public abstract Map<String, Inventory> inventories();

  /** The verdict on each host that answered. */
  public abstract Map<String, HealthReport> reports();

  /** Which of the hosts that answered are equal, and how the odd ones differ. */
  public abstract FleetComparison comparison();

  /** The hosts that failed, were lost or did not answer in time, each with the cause. */
  public abstract Map<String, String> failures();
}
