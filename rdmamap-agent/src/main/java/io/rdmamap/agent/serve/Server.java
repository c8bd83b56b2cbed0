package io.rdmamap.agent.serve;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** The JDK's HTTP server, for pages that can only be read, with limits on each client. */
final class Server {
  record Page(int status, String type, String body) {
    static Page text(int status, String body) {
      return new Page(status, "text/plain; charset=utf-8", body);
    }
  }

  private static final int MOST_CONNECTIONS = 1024;

  /** The JDK keeps a buffer as large as a write for each connection, and for each thread. */
  private static final int LONGEST_WRITE = 32 * 1024;

  static {
    // The JDK takes these only as properties, once. By default it waits for a client for ever.
    Map.of(
            "sun.net.httpserver.maxReqTime", "5",
            "sun.net.httpserver.maxRspTime", "60",
            "sun.net.httpserver.clockTick", "1000",
            "sun.net.httpserver.maxReqHeaderSize", "16384",
            "sun.net.httpserver.maxReqHeaders", "100",
            "jdk.httpserver.maxConnections", Integer.toString(MOST_CONNECTIONS),
            // Otherwise each answer waits 40 ms for the acknowledgement of its headers.
            "sun.net.httpserver.nodelay", "true")
        .forEach(System.getProperties()::putIfAbsent);
  }

  /** A thread for each request, so that slow clients and scrapes never hold up a probe. */
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rdmamap-http-%d").build());

  private final Outbox outbox = new Outbox();
  private final HttpServer server;

  Server(InetSocketAddress address) {
    try {
      server = HttpServer.create(address, MOST_CONNECTIONS);
    } catch (IOException e) {
      String where = address.getHostString() + " port " + address.getPort();
      throw new UncheckedIOException("cannot listen on " + where + ": " + e.getMessage(), e);
    }
  }

  void start(Function<String, Page> pages) {
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            send(exchange, answer(exchange, pages));
          }
        });
    server.setExecutor(threads);
    server.start();
  }

  private static Page answer(HttpExchange exchange, Function<String, Page> pages) {
    Headers headers = exchange.getRequestHeaders();
    if (!exchange.getRequestMethod().equals("GET") && !isHead(exchange)) {
      exchange.getResponseHeaders().set("Allow", "GET, HEAD");
      return refuse(exchange, HTTP_BAD_METHOD, "only GET and HEAD are answered\n");
    } else if (headers.containsKey("Transfer-Encoding")
        || !requireNonNullElse(headers.getFirst("Content-Length"), "0").equals("0")) {
      return refuse(exchange, HTTP_ENTITY_TOO_LARGE, "a request has no body here\n");
    }
    return pages.apply(exchange.getRequestURI().getPath());
  }

  private static Page refuse(HttpExchange exchange, int status, String why) {
    exchange.getResponseHeaders().set("Connection", "close");
    return Page.text(status, why);
  }

  private static boolean isHead(HttpExchange exchange) {
    return exchange.getRequestMethod().equals("HEAD");
  }

  private void send(HttpExchange exchange, Page page) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", page.type());
    if (isHead(exchange)) {
      exchange.sendResponseHeaders(page.status(), -1);
      return;
    }
    byte[] body = outbox.begin(page.body());
    try {
      exchange.sendResponseHeaders(page.status(), body.length);
      for (int at = 0; at < body.length; at += LONGEST_WRITE) {
        exchange.getResponseBody().write(body, at, Math.min(LONGEST_WRITE, body.length - at));
      }
      // Closing first waits for the rest of a refused request's body.
      exchange.getResponseBody().flush();
    } finally {
      outbox.end(body);
    }
  }

  int port() {
    return server.getAddress().getPort();
  }

  void stop() {
    // The server's own grace period would pass in full even if it were idle.
    MoreExecutors.shutdownAndAwaitTermination(threads, Duration.ofSeconds(6));
    server.stop(0);
  }
}
