package io.rdmamap.agent.serve;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.Await.await;
import static io.rdmamap.support.Exposition.samples;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Verdict;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.watch.HealthMonitor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ExporterTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final String ERRORS = "/sys/class/infiniband/a/ports/1/counters/symbol_error";

  private final FakeHost fake = FakeHost.builder().mlx5("a").mlx5("b").build();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<String> log = new CopyOnWriteArrayList<>();
  private Exporter exporter;

  private record Reply(int status, String body) {}

  @AfterEach
  void close() {
    exporter.close();
    threads.shutdown();
    fake.close();
  }

  private void serve(Duration limit, Duration interval, HealthPolicy policy) {
    RdmaHost host = fake.host().toBuilder().deadline(Deadline.of(limit, threads)).build();
    exporter =
        Exporter.open(
            new InetSocketAddress(LOOPBACK, 0),
            HealthMonitor.builder(host).policy(policy).interval(interval),
            RdmaMetrics.builder(host),
            log::add);
  }

  /** Only the watcher brings a look about. */
  private void serve() {
    serve(PATIENCE, Duration.ofHours(1), HealthPolicy.builder().expectActivePorts(2).build());
  }

  private Socket send(String request) throws IOException {
    Socket socket = new Socket(LOOPBACK, exporter.port());
    socket.setSoTimeout((int) PATIENCE.toMillis());
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  /** The status is 0 if the server hung up without an answer. */
  private Reply ask(String request) {
    try (Socket socket = send(request)) {
      socket.shutdownOutput();
      String text = new String(socket.getInputStream().readAllBytes(), UTF_8);
      return text.isEmpty()
          ? new Reply(0, "")
          : new Reply(
              Integer.parseInt(text.substring(9, 12)),
              text.substring(text.indexOf("\r\n\r\n") + 4));
    } catch (SocketException reset) {
      return new Reply(0, "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Reply get(String path) {
    return ask("GET " + path + " HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n");
  }

  private Map<String, Double> scrape() {
    return samples(get("/metrics").body());
  }

  @Test
  void everyPageFollowsAFault() {
    serve();
    assertThat(get("/readyz")).isEqualTo(new Reply(200, "HEALTHY\n"));
    assertThat(scrape()).containsEntry("rdma_rails_usable", 2.0);
    await("the first line of the log", () -> !log.isEmpty());

    fake.port("b", 1).linkDown();
    await("the fault", () -> get("/readyz").body().contains("FAILED port-state b/1: "));
    assertThat(get("/readyz").status()).isEqualTo(503);
    assertThat(get("/healthz")).isEqualTo(new Reply(200, "ok\n"));
    assertThat(scrape()).containsAtLeast("rdma_rails_usable", 1.0, "rdma_health_ready", 0.0);
    assertThat(RdmaJson.read(get("/report").body(), HealthReport.class).verdict())
        .isEqualTo(Verdict.FAILED);
    await("the log", () -> log.size() > 1);
    assertThat(log.get(1)).startsWith("FAILED ");
    assertThat(fake.log().writes()).isEmpty();
  }

  @Test
  void aDegradedHostIsReadyUnlessSomethingIsUnknown() {
    fake.port("b", 1).receive(1 << 20).linkDown();
    serve(PATIENCE, Duration.ofMillis(100), HealthPolicy.standard());
    assertThat(get("/readyz").status()).isEqualTo(200);
    assertThat(get("/readyz").body()).startsWith("DEGRADED\n");
    fake.file(ERRORS, "\033[2J\n");
    await("the doubt", () -> get("/readyz").status() == 503);
    assertThat(get("/readyz").body()).doesNotContain("\033");
  }

  @Test
  void eachScrapeIsFreshAndHasTheDevicesOfTheMoment() {
    serve();
    String errors = "rdma_counters_symbol_error_total{device=\"b\",port=\"1\"}";
    assertThat(scrape()).containsEntry(errors, 0.0);
    fake.port("b", 1).setCounter("symbol_error", 3);
    assertThat(scrape()).containsEntry(errors, 3.0);
    fake.device("b").unplug();
    assertThat(scrape()).doesNotContainKey(errors);
    fake.device("b").replug();
    assertThat(scrape()).containsAtLeast(errors, 0.0, "rdma_devices", 2.0);
  }

  @Test
  void aHostThatCannotBeReadIsNotReadyButAlive() {
    fake.fail("/sys/class/infiniband", Fault.PERMISSION_DENIED);
    serve();
    assertThat(get("/readyz").status()).isEqualTo(503);
    assertThat(get("/readyz").body()).contains("permission denied");
    assertThat(get("/healthz").status()).isEqualTo(200);
    assertThat(scrape()).containsEntry("rdma_health_verdict{verdict=\"unknown\"}", 1.0);
    assertThat(scrape()).doesNotContainKey("rdma_rails_usable");
  }

  @Test
  @Tag("slow")
  void aHungAdapterCostsOnlyItsOwnValues() {
    fake.device("b").hang();
    serve(Duration.ofSeconds(1), Duration.ofSeconds(1), HealthPolicy.standard());
    assertThat(get("/readyz").status()).isEqualTo(503);
    assertThat(get("/readyz").body()).contains("FAILED device-hung b");
    Map<String, Double> wanted =
        Map.of(
            "rdma_device_responding{device=\"b\"}", 0.0,
            "rdma_port_state{device=\"a\",port=\"1\"}", 4.0,
            "rdma_rails_usable", 1.0);
    await("the sound adapter's values", () -> scrape().entrySet().containsAll(wanted.entrySet()));

    fake.device("b").release();
    await("the other's", () -> scrape().containsKey("rdma_port_state{device=\"b\",port=\"1\"}"));
  }

  @Test
  void scrapersThatWaitShareOneReadAndHoldUpNoProbe() throws Exception {
    serve();
    scrape();
    fake.log().clear();
    fake.hang(ERRORS);
    List<Future<Reply>> scrapes = new ArrayList<>();
    scrapes.add(threads.submit(() -> get("/metrics")));
    await("the first scrape's read", () -> !fake.stuckReads().isEmpty());
    for (int i = 0; i < 20; i++) {
      scrapes.add(threads.submit(() -> get("/metrics")));
    }
    await("the other scrapes", () -> waitingScrapes() == 20);
    assertThat(get("/readyz").status()).isEqualTo(200);

    fake.release(ERRORS);
    for (Future<Reply> scrape : scrapes) {
      assertThat(samples(scrape.get().body())).containsEntry("rdma_devices", 2.0);
    }
    // Only a scrape reads the traffic of a port that is up.
    assertThat(fake.log().reads().stream().filter(f -> f.matches(".*/a/.*/port_rcv_data")).count())
        .isEqualTo(2);
  }

  private static long waitingScrapes() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(each -> each.getKey().getState() == Thread.State.BLOCKED)
        .filter(
            each ->
                Stream.of(each.getValue())
                    .limit(1)
                    .anyMatch(at -> at.getMethodName().equals("renew")))
        .count();
  }

  @Test
  void answersOnlyPlainReadsOfItsOwnPaths() {
    serve();
    assertThat(get("/metrics?x=1").status()).isEqualTo(200);
    assertThat(get("/").body()).contains("/readyz");
    for (String path : List.of("/metricsx", "/metrics/x", "/../sys/class")) {
      assertThat(get(path).status()).isEqualTo(404);
    }
    assertThat(ask("HEAD /readyz HTTP/1.0\r\n\r\n")).isEqualTo(new Reply(200, ""));
    assertThat(ask("DELETE /metrics HTTP/1.0\r\n\r\n").status()).isEqualTo(405);
    assertThat(ask("GET /metrics HTTP/1.0\r\nContent-Length: 999999999\r\n\r\n").status())
        .isEqualTo(413);
    assertThat(get("/healthz?" + "x".repeat(20_000)).status()).isEqualTo(0);
    assertThat(get("/healthz").status()).isEqualTo(200);
  }

  @Test
  @Tag("slow")
  void slowClientsHoldUpNobodyAndAreDropped() throws IOException {
    serve();
    List<Socket> slow = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      slow.add(send(i % 2 == 0 ? "" : "GET /metrics HTTP/1.1\r\nHost: "));
    }
    assertThat(scrape()).containsEntry("rdma_devices", 2.0);
    for (Socket socket : slow) {
      try (socket) {
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
      }
    }
  }

  @Test
  void aPortInUseIsNamedAndClosingFreesEverything() {
    serve();
    scrape();
    InetSocketAddress taken = new InetSocketAddress(LOOPBACK, exporter.port());
    var failure =
        assertThrows(
            UncheckedIOException.class,
            () ->
                Exporter.open(
                    taken,
                    HealthMonitor.builder(fake.host()),
                    RdmaMetrics.builder(fake.host()),
                    log::add));
    assertThat(failure).hasMessageThat().contains("port " + exporter.port());
    exporter.close();
    await("the files to close", () -> fake.openHandles().isEmpty());
  }
}
