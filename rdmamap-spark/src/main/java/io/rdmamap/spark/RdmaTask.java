package io.rdmamap.spark;

import static com.google.common.base.Preconditions.checkState;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.placement.Endpoint;
import io.rdmamap.placement.Endpoints;
import io.rdmamap.placement.JobVariables;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.Rails;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;

/**
 * The ports that Spark gave a task, as they are when it asks.
 *
 * <pre>{@code
 * ProcessBuilder trainer = new ProcessBuilder("python", "train.py");
 * trainer.environment().putAll(RdmaTask.current().variables());
 * }</pre>
 */
public final class RdmaTask {
  private final List<PortId> ports;
  private final Rails rails;
  private final Endpoints endpoints;

  RdmaTask(Settings settings, RdmaHost host, List<PortId> ports) {
    this.ports = ports;
    this.rails = settings.rails(host);
    this.endpoints = host.endpoints(rails.inventory());
    for (PortId port : ports) {
      // With no variables, NCCL would take every port, other tasks' too.
      if (!rails.usable().contains(port)) {
        boolean unread = rails.inventory().lacks(port, Problem.Aspect.PORTS);
        String unseen = unread ? "it could not be read" : "this executor does not see it";
        String why = rails.use(port).map(PortUse::reason).orElse(unseen);
        throw new RdmaException("this task's port " + port + " cannot be used: " + why);
      }
    }
  }

  /**
   * Reads the ports of the task that runs on this thread.
   *
   * @throws IllegalStateException outside a task, or if it was given no {@code rdma} resource
   * @throws RdmaException if one of its ports can no longer be used
   */
  public static RdmaTask current() {
    TaskContext task = TaskContext.get();
    checkState(task != null, "this thread runs no Spark task");
    ResourceInformation given = task.resourcesJMap().get(Settings.RESOURCE);
    checkState(given != null, "this task has no port: set spark.task.resource.rdma.amount");
    Settings settings = Settings.of(SparkEnv.get().conf());
    return new RdmaTask(
        settings,
        settings.host(),
        Arrays.stream(given.addresses()).map(RdmaDiscovery::portOf).distinct().toList());
  }

  public List<PortId> ports() {
    return ports;
  }

  /** Returns the best GID of each port, with its index and address. */
  public List<Endpoint> endpoints() {
    return ports.stream().flatMap(port -> endpoints.onPort(port).first().stream()).toList();
  }

  /**
   * Returns NCCL's and UCX's variables; see {@link JobVariables}. UCX's name this task's ports.
   * NCCL's name all usable rails, since the tasks of one host must agree on them, and NCCL pairs
   * each GPU with a rail itself.
   */
  public Map<String, String> variables() {
    return JobVariables.forProcess(ports, rails.usable(), rails, endpoints);
  }
}
