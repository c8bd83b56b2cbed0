package io.rdmamap.agent.serve;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import io.rdmamap.agent.serve.Server.Page;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthReport;
import io.rdmamap.internal.text.Printable;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.watch.HealthMonitor;
import java.util.List;

/** What each path answers. Only the metrics read the host, so nothing else can wait for it. */
record Pages(HealthMonitor monitor, RdmaMetrics metrics) {
  private static final String PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8";
  private static final String PATHS = "/metrics\n/readyz\n/healthz\n/report\n";

  Page get(String path) {
    return switch (path) {
      case "/metrics" -> new Page(HTTP_OK, PROMETHEUS, metrics.scrape());
      case "/readyz" -> readiness(monitor.status());
      case "/healthz" -> Page.text(HTTP_OK, "ok\n");
      case "/report" ->
          new Page(HTTP_OK, "application/json", RdmaJson.write(monitor.report()) + "\n");
      case "/" -> Page.text(HTTP_OK, PATHS);
      default -> Page.text(HTTP_NOT_FOUND, "no such page; there are:\n" + PATHS);
    };
  }

  private static Page readiness(HealthMonitor.Status status) {
    StringBuilder text = new StringBuilder(status.verdict() + "\n");
    for (Finding reason : status.report().reasons()) {
      // A finding quotes the host, which must not add a line or move a terminal's cursor.
      text.append(Printable.escape(reason.toString())).append('\n');
    }
    return Page.text(status.isReady() ? HTTP_OK : HTTP_UNAVAILABLE, text.toString());
  }

  /** Returns the verdict and its first reason. */
  static String headline(HealthReport report) {
    List<Finding> reasons = report.reasons();
    if (reasons.isEmpty()) {
      return report.verdict().toString();
    }
    return reasons.get(0) + (reasons.size() > 1 ? " (and " + (reasons.size() - 1) + " more)" : "");
  }
}
