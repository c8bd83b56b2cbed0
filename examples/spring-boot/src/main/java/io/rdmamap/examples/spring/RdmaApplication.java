package io.rdmamap.examples.spring;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.watch.HealthMonitor;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** A service that reports its host's RDMA health and meters. Spring closes each bean. */
@SpringBootApplication
public class RdmaApplication {
  public static void main(String[] args) {
    SpringApplication.run(RdmaApplication.class, args);
  }

  @Bean
  RdmaHost rdmaHost() {
    return RdmaDevices.host().withDeadline(Duration.ofSeconds(5));
  }

  @Bean(destroyMethod = "shutdownNow")
  ScheduledExecutorService rdmaScheduler() {
    return Executors.newScheduledThreadPool(2);
  }

  @Bean
  HealthMonitor rdmaMonitor(RdmaHost host, ScheduledExecutorService rdmaScheduler) {
    return HealthMonitor.builder(host).start(rdmaScheduler);
  }

  // Spring counts its own UNKNOWN as healthy, so a host that cannot be read must be DOWN.
  @Bean
  HealthIndicator rdmaHealthIndicator(HealthMonitor monitor) {
    return () -> {
      HealthMonitor.Status status = monitor.status();
      return (status.isReady() ? Health.up() : Health.down())
          .withDetail("verdict", status.verdict())
          .withDetail("reasons", RdmaJson.toPlain(status.report().reasons()))
          .build();
    };
  }

  @Bean
  RdmaMetrics rdmaMetrics(
      RdmaHost host, HealthMonitor monitor, ScheduledExecutorService rdmaScheduler) {
    RdmaMetrics metrics = RdmaMetrics.builder(host).health(monitor).build();
    var unused = rdmaScheduler.scheduleWithFixedDelay(metrics::refresh, 30, 30, TimeUnit.SECONDS);
    return metrics;
  }
}
