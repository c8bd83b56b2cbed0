package io.rdmamap.spark;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Suppliers;
import io.rdmamap.spark.Messages.Poll;
import io.rdmamap.spark.Messages.Reply;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For {@code spark.plugins}: one executor of each host reads it, feeds Spark's metrics, and reports
 * to {@link RdmaCluster}.
 *
 * <p>Port counters belong to the host, not to a task or an application: they include whatever else
 * runs there. Each byte is credited to one executor at most, so their metrics can be summed.
 */
public final class RdmaPlugin implements SparkPlugin {
  private static final Logger LOG = LoggerFactory.getLogger(RdmaPlugin.class);

  /** For Spark to call. */
  public RdmaPlugin() {}

  @Override
  public DriverPlugin driverPlugin() {
    return new OnDriver();
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new OnExecutor();
  }

  private static final class OnDriver extends SparkListener implements DriverPlugin {
    private final RdmaCluster cluster = new RdmaCluster();

    @Override
    public Map<String, String> init(SparkContext spark, PluginContext context) {
      // A bad setting should fail the application once, not every executor again and again.
      var unused = Settings.of(context.conf());
      spark.addSparkListener(this);
      RdmaCluster.makeCurrent(cluster);
      return Map.of();
    }

    @Override
    public Object receive(Object message) {
      return Messages.write(cluster.receive(Messages.read(message, Poll.class)));
    }

    @Override
    public void shutdown() {
      RdmaCluster.makeCurrent(null);
    }

    @Override
    public void onExecutorAdded(SparkListenerExecutorAdded event) {
      cluster.update(roster -> roster.add(event.executorId(), event.executorInfo().executorHost()));
    }

    @Override
    public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
      cluster.update(roster -> roster.remove(event.executorId()));
    }

    @Override
    public void onTaskStart(SparkListenerTaskStart event) {
      cluster.update(roster -> roster.taskStarted(event.taskInfo().executorId(), event.stageId()));
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd event) {
      cluster.update(roster -> roster.taskEnded(event.taskInfo().executorId(), event.stageId()));
    }
  }

  private static final class OnExecutor implements ExecutorPlugin {
    /** The monitor's look and its watcher may each wait for an adapter, and the polls go on. */
    private final ScheduledExecutorService threads =
        Executors.newScheduledThreadPool(3, Settings.DAEMONS);

    @Override
    public void init(PluginContext context, Map<String, String> unused) {
      Settings settings = Settings.of(context.conf());
      HostAgent agent =
          new HostAgent(
              context.executorID(),
              settings,
              Suppliers.memoize(settings::host),
              context.metricRegistry(),
              threads);
      var unusedFuture = threads.scheduleWithFixedDelay(() -> turn(agent, context), 0, 1, SECONDS);
    }

    private void turn(HostAgent agent, PluginContext context) {
      try {
        agent.turn(
            poll -> Messages.read(context.ask(Messages.write(poll)), Reply.class),
            System.nanoTime());
      } catch (Exception e) {
        if (!threads.isShutdown()) {
          LOG.warn("Could not report on RDMA to the driver; trying again", e);
        }
      }
    }

    @Override
    public void shutdown() {
      threads.shutdownNow();
    }
  }
}
