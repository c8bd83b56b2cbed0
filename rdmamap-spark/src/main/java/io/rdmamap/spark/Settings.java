package io.rdmamap.spark;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.placement.Expectation;
import io.rdmamap.placement.NcclIbHca;
import io.rdmamap.placement.Rails;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.apache.spark.SparkConf;

/** The {@code spark.rdmamap.*} properties. */
record Settings(DeviceFilter devices, Duration interval, Duration timeout, Expectation expected) {
  static final String RESOURCE = "rdma";
  static final ThreadFactory DAEMONS =
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rdmamap-%d").build();

  /** Its threads end when idle, so it needs no shutting down. */
  private static final Executor READERS = Executors.newCachedThreadPool(DAEMONS);

  /** A deadline remembers a hung adapter, so that each task need not lose a thread to it. */
  private static final Map<Duration, Deadline> DEADLINES = new ConcurrentHashMap<>();

  static Settings of(SparkConf conf) {
    String devices = conf.get("spark.rdmamap.devices", "");
    String ports = conf.get("spark.rdmamap.expectPorts", "").strip();
    return new Settings(
        devices.isBlank() ? DeviceFilter.all() : NcclIbHca.parse(devices.strip()),
        time(conf, "spark.rdmamap.interval", "10s"),
        time(conf, "spark.rdmamap.timeout", "10s"),
        Expectation.parse(
            ports.equals("0") ? "" : ports, conf.get("spark.rdmamap.expectRate", "")));
  }

  HealthPolicy policy() {
    return HealthPolicy.builder().expect(expected).build();
  }

  /** Returns the rails among the devices that Spark may hand out. */
  Rails rails(RdmaHost host) {
    return host.narrow(devices).rails(expected);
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
