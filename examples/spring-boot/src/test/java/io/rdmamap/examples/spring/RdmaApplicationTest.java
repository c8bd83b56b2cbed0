package io.rdmamap.examples.spring;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostFault;
import io.rdmamap.testkit.HostPreset;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.context.bean.override.convention.TestBean;

/** Runs the whole service on a simulated host, whose clock also drives the monitor. */
@Tag("slow")
@SpringBootTest(
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = {
      "logging.level.root=warn",
      "spring.main.banner-mode=off",
      "management.health.diskspace.enabled=false"
    })
class RdmaApplicationTest {
  private static final FakeHost FAKE = FakeHost.of(HostPreset.ROCE_SERVER);

  @TestBean RdmaHost rdmaHost;
  @TestBean ScheduledExecutorService rdmaScheduler;
  @LocalServerPort int port;

  static RdmaHost rdmaHost() {
    return FAKE.host();
  }

  static ScheduledExecutorService rdmaScheduler() {
    return FAKE.scheduler();
  }

  @Test
  void healthAndMetersFollowTheRails() throws Exception {
    assertThat(get("/actuator/health").body()).contains("\"verdict\":\"HEALTHY\"");
    assertThat(get("/actuator/metrics/rdma.rails.usable").body()).contains("\"value\":2.0");

    FAKE.inject(HostFault.DEAD_RAIL);
    FAKE.advance(Duration.ofSeconds(10));
    assertThat(get("/actuator/health").statusCode()).isEqualTo(503);
    assertThat(get("/actuator/health").body()).contains("\"device\":\"mlx5_0\"");
    assertThat(get("/actuator/metrics/rdma.rails.usable").body()).contains("\"value\":1.0");
  }

  @Test
  void aClientReadsTheDevicesBack() throws Exception {
    assertThat(RdmaJson.read(get("/rdma/devices").body(), Inventory.class))
        .isEqualTo(FAKE.host().inventory());
  }

  private HttpResponse<String> get(String path) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
  }
}
