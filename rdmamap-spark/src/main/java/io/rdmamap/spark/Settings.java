package io.rdmamap.spark;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.placement.NcclIbHca;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.apache.spark.SparkConf;

/** The {@code spark.rdmamap.*} properties. */
record Settings(DeviceFilter devices, Duration interval, Duration timeout, HealthPolicy policy) {
  static final String RESOURCE = "rdma";
  static final ThreadFactory DAEMONS =
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rdmamap-%d").build();

  /** Its threads end when idle, so it needs no shutting down. */
  private static final Executor READERS = Executors.newCachedThreadPool(DAEMONS);

  /** A deadline remembers a hung adapter, so that each task need not lose a thread to it. */
  private static final Map<Duration, Deadline> DEADLINES = new ConcurrentHashMap<>();

  static Settings of(SparkConf conf) {
    String devices = conf.get("spark.rdmamap.devices", "");
    HealthPolicy.Builder policy = HealthPolicy.builder();
    int expected = conf.getInt("spark.rdmamap.expectPorts", 0);
    if (expected != 0) {
      policy.expectActivePorts(expected);
    }
    return new Settings(
        devices.isBlank() ? DeviceFilter.all() : NcclIbHca.parse(devices.strip()),
        time(conf, "spark.rdmamap.interval", "10s"),
        time(conf, "spark.rdmamap.timeout", "10s"),
        policy.build());
  }

  private static Duration time(SparkConf conf, String key, String usual) {
    long seconds = conf.getTimeAsSeconds(key, usual);
    checkArgument(seconds > 0, "%s must be at least 1s, not %s", key, conf.get(key, usual));
    return Duration.ofSeconds(seconds);
  }

  /** Returns the whole machine: {@link #devices} says what to hand out, not what to watch. */
  RdmaHost host() {
    Deadline deadline = DEADLINES.computeIfAbsent(timeout, limit -> Deadline.of(limit, READERS));
    return RdmaDevices.host().toBuilder().deadline(deadline).build();
  }
}
