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
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Scrapes two servers in turn over kept-alive connections, and prints their times per sample.
 *
 * <pre>
 * ScrapeComparison tree DEVICES FOLDER
 * ScrapeComparison compare DEVICES OUR_URL PEER_URL
 * </pre>
 */
public final class ScrapeComparison {
  private static final int WARM_UP_SECONDS = 15;
  private static final int ROUNDS = 21;
  private static final int SCRAPES_A_ROUND = 10;

  private ScrapeComparison() {}

  public static void main(String[] args) throws IOException {
    int devices = Integer.parseInt(args[1]);
    if (args[0].equals("tree")) {
      writeTree(devices, Path.of(args[2]));
    } else {
      compare(devices, URI.create(args[2]).toURL(), URI.create(args[3]).toURL());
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

  private static void compare(int devices, URL ours, URL peer) throws IOException {
    long ourSamples = samples(ours, "rdma_", "rdma_port_rx_bytes_total{", devices);
    long peerSamples =
        samples(peer, "node_", "node_infiniband_port_data_received_bytes_total{", devices);
    long start = System.nanoTime();
    while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(WARM_UP_SECONDS)) {
      millisPerScrape(ours);
      get(peer);
    }
    double[] ourTimes = new double[ROUNDS];
    double[] peerTimes = new double[ROUNDS];
    double[] ratios = new double[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      ourTimes[i] = millisPerScrape(ours);
      peerTimes[i] = millisPerScrape(peer);
      ratios[i] = (ourTimes[i] / ourSamples) / (peerTimes[i] / peerSamples);
    }
    Map<Integer, Double> quartiles = Quantiles.quartiles().indexes(1, 2, 3).compute(ratios);
    System.out.printf(
        Locale.ROOT,
        "%7d %12d %8.2f %13d %8.2f   %.2f (%.2f to %.2f)%n",
        devices,
        ourSamples,
        Quantiles.median().compute(ourTimes),
        peerSamples,
        Quantiles.median().compute(peerTimes),
        quartiles.get(2),
        quartiles.get(1),
        quartiles.get(3));
  }

  /** Counts a server's samples, having checked that it really reads every device. */
  private static long samples(URL server, String prefix, String perDevice, int devices)
      throws IOException {
    String text = new String(get(server), UTF_8);
    long found = text.lines().filter(line -> line.startsWith(perDevice)).count();
    checkState(found == devices, "%s shows %s of %s devices", server, found, devices);
    return text.lines().filter(line -> line.startsWith(prefix)).count();
  }

  private static double millisPerScrape(URL server) throws IOException {
    long start = System.nanoTime();
    for (int i = 0; i < SCRAPES_A_ROUND; i++) {
      get(server);
    }
    return (System.nanoTime() - start) / 1e6 / SCRAPES_A_ROUND;
  }

  private static byte[] get(URL server) throws IOException {
    try (InputStream body = server.openConnection(Proxy.NO_PROXY).getInputStream()) {
      return body.readAllBytes();
    }
  }
}
