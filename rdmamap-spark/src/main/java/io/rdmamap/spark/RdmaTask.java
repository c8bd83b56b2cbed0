package io.rdmamap.spark;

import static com.google.common.base.Preconditions.checkState;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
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

  RdmaTask(RdmaHost host, List<PortId> ports) {
    DeviceFilter own = DeviceFilter.onlyPorts(ports);
    RdmaHost narrow = host.narrow(own);
    Inventory inventory = narrow.inventory();
    this.ports = ports;
    this.rails = Rails.of(inventory.devices(), own);
    this.endpoints = narrow.endpoints(inventory);
    for (PortId port : ports) {
      // With no variables, NCCL would take every port, other tasks' too.
      if (!rails.usable().contains(port)) {
        String unseen =
            inventory.lacks(port, Problem.Aspect.PORTS)
                ? "it could not be read"
                : "this executor does not see it";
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
    return new RdmaTask(
        Settings.of(SparkEnv.get().conf()).host(),
        Arrays.stream(given.addresses()).map(PortId::parse).distinct().toList());
  }

  /** Returns the ports. */
  public List<PortId> ports() {
    return ports;
  }

  /** Returns the best GID of each port, with its index and address. */
  public List<Endpoint> endpoints() {
    return endpoints.list();
  }

  /** Returns NCCL's and UCX's variables; see {@link JobVariables}. */
  public Map<String, String> variables() {
    return JobVariables.of(ports, rails, endpoints);
  }
}
