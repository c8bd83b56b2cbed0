package io.rdmamap.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rdmamap.RdmaDevices;
import io.rdmamap.micrometer.RdmaMetrics;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;

/**
 * Serves this host's meters at /metrics. Arguments: [PORT [ADDRESS]], by default 9879 127.0.0.1.
 */
public final class MetricsServer {
  private MetricsServer() {}

  public static void main(String[] args) throws IOException {
    int port = args.length > 0 ? Integer.parseInt(args[0]) : 9879;
    String address = args.length > 1 ? args[1] : "127.0.0.1";
    // Without these the JDK's server delays replies by 40 ms, and waits for ever on a stalled
    // client.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxReqTime", "30");
    System.setProperty("sun.net.httpserver.maxRspTime", "30");

    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    RdmaMetrics metrics = RdmaMetrics.of(RdmaDevices.host());
    metrics.bindTo(registry);

    HttpServer server = HttpServer.create(new InetSocketAddress(address, port), 0);
    server.createContext(
        "/metrics",
        exchange -> {
          metrics.refresh();
          reply(exchange, registry.scrape().getBytes(UTF_8));
        });
    server.setExecutor(Executors.newFixedThreadPool(4));
    server.start();
    System.out.println("Serving /metrics on " + address + " port " + server.getAddress().getPort());
  }

  private static void reply(HttpExchange exchange, byte[] body) throws IOException {
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
