package io.rdmamap.cli.internal.metrics;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.net.HostAndPort;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.agent.serve.Exporter;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.health.PolicyOptions;
import io.rdmamap.cli.internal.host.DirectOption;
import io.rdmamap.cli.internal.host.ShortTimeout;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.watch.HealthMonitor;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rdmamap serve}. */
@Command(
    name = "serve",
    description = "Serves /metrics, /readyz, /healthz and /report over HTTP, until stopped.",
    defaultValueProvider = ShortTimeout.class,
    footer = {
      "%n/readyz is 200, or 503 if the host has failed or something about it is unknown.",
      "There is no authentication and no TLS.",
      "%nExamples:",
      "  rdmamap serve",
      "  rdmamap serve --simulate gpu-node",
      "  rdmamap serve --address 0.0.0.0 --root /host --expect-ports 8 --expect-rate 400",
    })
public final class ServeCommand extends HostCommand {
  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The TCP port; 0 takes any that is free. Default: 9879.")
  private int port = 9879;

  @Option(
      names = "--address",
      paramLabel = "ADDRESS",
      description = "The address to listen on; 0.0.0.0 is all. Default: 127.0.0.1.")
  private String address = "127.0.0.1";

  @Mixin private PolicyOptions policy = new PolicyOptions();

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "TIME",
      description = "The pause between looks at the host's health. Default: 5s.")
  private @Nullable Duration interval;

  @Option(
      names = "--quiet-time",
      paramLabel = "TIME",
      description = "How long a fault must stay away before it counts no more. Default: 1m.")
  private @Nullable Duration quietTime;

  @Option(
      names = "--remember",
      paramLabel = "TIME",
      description = "How long a flap keeps the host degraded. Default: 1h.")
  private @Nullable Duration memory;

  @Mixin private MeterOptions meters = new MeterOptions();

  @Mixin private DirectOption direct = new DirectOption();

  @Override
  protected int run(Target target, Output output) throws InterruptedException {
    checkArgument(!json(), "serve prints no JSON: get it from /report");
    checkArgument(port >= 0 && port <= 0xffff, "--port is from 0 to 65535, not %s", port);
    checkArgument(!address.isBlank(), "--address has an empty value");
    InetSocketAddress socket = new InetSocketAddress(address, port);
    if (socket.isUnresolved()) {
      // No wrong call, so that a service manager tries again once names resolve.
      throw new RdmaException("--address: cannot resolve \"" + address + "\"");
    }
    RdmaHost host = direct.apply(inRealTime(target), output::note);
    try (Exporter exporter =
        Exporter.open(socket, monitor(host, output), meters.builder(host), output::note)) {
      // A signal is the usual way to stop a server, and no failure. Only halt can set the status.
      Thread onSignal =
          new Thread(
              () -> {
                exporter.close();
                Runtime.getRuntime().halt(0);
              });
      Runtime.getRuntime().addShutdownHook(onSignal);
      try {
        output.note("Serving on http://" + HostAndPort.fromParts(address, exporter.port()) + "/");
        Thread.currentThread().join();
        return 0;
      } finally {
        Runtime.getRuntime().removeShutdownHook(onSignal);
      }
    }
  }

  /** A simulated or replayed host's clock stands still, unless each reading of it moves it on. */
  private static RdmaHost inRealTime(Target target) {
    if (target.label().isEmpty()) {
      return target.host();
    }
    AtomicLong last = new AtomicLong(System.nanoTime());
    LongSupplier clock =
        () -> {
          long now = System.nanoTime();
          long before = last.get();
          // Each step rewrites every counter that moves, so a scrape should take few.
          if (now - before >= MILLISECONDS.toNanos(50) && last.compareAndSet(before, now)) {
            target.clock().accept(Duration.ofNanos(now - before));
          }
          return target.host().ticker().read();
        };
    return target.host().toBuilder().clock(clock).build();
  }

  private HealthMonitor.Builder monitor(RdmaHost host, Output output) {
    HealthPolicy.Builder rules = HealthPolicy.installed().toBuilder().scope(host.filter());
    Duration timeout = host.deadline().map(Deadline::limit).orElse(null);
    HealthMonitor.Builder monitor =
        HealthMonitor.builder(host).policy(policy.apply(rules, timeout, output::note));
    if (interval != null) {
      monitor.interval(interval);
    }
    if (quietTime != null) {
      monitor.quietTime(quietTime);
    }
    if (memory != null) {
      monitor.remember(memory);
    }
    return monitor;
  }
}
