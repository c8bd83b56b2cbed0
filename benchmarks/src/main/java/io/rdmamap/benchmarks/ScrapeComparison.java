package io.rdmamap.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.Quantiles;
import io.rdmamap.testkit.FakeHost;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Scrapes servers over kept-alive connections. The first of a comparison is the peer.
 *
 * <pre>
 * ScrapeComparison tree DEVICES FOLDER
 * ScrapeComparison compare DEVICES [NAME URL PID]...
 * ScrapeComparison repeat SCRAPES NAME URL PID
 * </pre>
 */
public final class ScrapeComparison {
  private static final int WARM_UP_SECONDS = 15;
  private static final int ROUNDS = 41;
  private static final int SCRAPES_A_ROUND = 10;

  private record Server(String name, URL url, long pid) {
    byte[] get() throws IOException {
      try (InputStream body = url.openConnection(Proxy.NO_PROXY).getInputStream()) {
        return body.readAllBytes();
      }
    }

    /** Counts the series, having checked that the server really reads every device. */
    long series(int devices) throws IOException {
      List<String> lines = new String(get(), UTF_8).lines().toList();
      String perDevice = "node_infiniband_port_data_received_bytes_total{";
      long found = lines.stream().filter(line -> line.startsWith(perDevice)).count();
      checkState(found == devices, "%s shows %s of %s devices", name, found, devices);
      return lines.stream().filter(line -> !line.startsWith("#")).count();
    }

    double millisPerScrape() throws IOException {
      long start = System.nanoTime();
      for (int i = 0; i < SCRAPES_A_ROUND; i++) {
        get();
      }
      return (System.nanoTime() - start) / 1e6 / SCRAPES_A_ROUND;
    }

    long cpuMillis() {
      return ProcessHandle.of(pid).orElseThrow().info().totalCpuDuration().orElseThrow().toMillis();
    }

    long status(String key) throws IOException {
      return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
          .filter(line -> line.startsWith(key + ":"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    }
  }

  private ScrapeComparison() {}

  public static void main(String[] args) throws IOException {
    int count = Integer.parseInt(args[1]);
    List<Server> servers = new ArrayList<>();
    for (int i = 2; i + 2 < args.length; i += 3) {
      servers.add(
          new Server(args[i], URI.create(args[i + 1]).toURL(), Long.parseLong(args[i + 2])));
    }
    switch (args[0]) {
      case "tree" -> writeTree(count, Path.of(args[2]));
      case "compare" -> compare(count, servers);
      default -> repeat(count, servers.get(0));
    }
  }

  private static void writeTree(int devices, Path folder) {
    FakeHost.Builder builder = FakeHost.builder();
    for (int i = 0; i < devices; i++) {
      builder.mlx5("mlx5_" + i);
    }
    try (FakeHost fake = builder.build()) {
      fake.devices().forEach(device -> device.port(1).receive(1L << 47).transmit(1L << 46));
      fake.exportTo(folder);
    }
  }

  private static void compare(int devices, List<Server> servers) throws IOException {
    long start = System.nanoTime();
    while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(WARM_UP_SECONDS)) {
      for (Server server : servers) {
        server.millisPerScrape();
      }
    }
    long[] cpu = servers.stream().mapToLong(Server::cpuMillis).toArray();
    double[][] times = new double[servers.size()][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < servers.size(); i++) {
        times[i][round] = servers.get(i).millisPerScrape();
      }
    }
    for (int i = 0; i < servers.size(); i++) {
      Server server = servers.get(i);
      double[] own = times[i];
      double[] ratios = IntStream.range(0, ROUNDS).mapToDouble(r -> own[r] / times[0][r]).toArray();
      Map<Integer, Double> quartiles = Quantiles.quartiles().indexes(1, 2, 3).compute(ratios);
      double cpuPerScrape = (server.cpuMillis() - cpu[i]) / (double) (ROUNDS * SCRAPES_A_ROUND);
      System.out.printf(
          Locale.ROOT,
          "%7d  %-14s %7d %12.2f %7.2f  %.2f (%.2f to %.2f) %15d%n",
          devices,
          server.name(),
          server.series(devices),
          Quantiles.median().compute(own),
          cpuPerScrape,
          quartiles.get(2),
          quartiles.get(1),
          quartiles.get(3),
          server.status("VmRSS") / 1024);
    }
  }

  private static void repeat(int scrapes, Server server) throws IOException {
    System.out.println("scrapes  resident MiB  peak MiB  threads  open files");
    for (int done = 1; done <= scrapes; done++) {
      server.get();
      if (done == 1 || done % Math.max(1, scrapes / 10) == 0) {
        try (Stream<Path> files = Files.list(Path.of("/proc/" + server.pid() + "/fd"))) {
          System.out.printf(
              Locale.ROOT,
              "%7d %13.1f %9.1f %8d %11d%n",
              done,
              server.status("VmRSS") / 1024.0,
              server.status("VmHWM") / 1024.0,
              server.status("Threads"),
              files.count());
        }
      }
    }
  }
}
