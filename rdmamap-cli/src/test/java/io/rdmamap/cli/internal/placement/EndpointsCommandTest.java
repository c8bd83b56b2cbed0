package io.rdmamap.cli.internal.placement;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.rdmamap.support.cli.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code endpoints} prints, and the filters that it refuses. */
class EndpointsCommandTest {

  private static JsonNode run(String... more) {
    return Outcome.ofRdmamap(Lists.asList("endpoints", "--json", more).toArray(String[]::new))
        .json()
        .path("endpoints");
  }

  @Test
  void command() {
    JsonNode vlan = getOnlyElement(run("--simulate=roce-server", "--address=198.51.100.1"));
    assertThat(
            vlan.path("device").asText()
                + " "
                + vlan.path("port")
                + " "
                + vlan.path("netdev").asText())
        .isEqualTo("mlx5_0 1 eth0.100");
    assertThat(vlan.path("gidIndex").asInt()).isGreaterThan(3);
    assertThat(run("--simulate=roce-server").findValuesAsText("address"))
        .containsExactly("192.0.2.1", "203.0.113.1");
    assertThat(run("--simulate=roce-server", "--address=198.51.100.2")).isEmpty();
    assertThat(Outcome.ofRdmamap("endpoints", "--simulate=laptop", "--address=node7").status())
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--device=^mlx5_0,mlx5_9 | mlx5_1",
        "--device==mlx5_1:1:0 | mlx5_1",
        "--nccl-ib-hca=mlx5 | mlx5_0 mlx5_1",
        "--nccl-ib-hca=^=mlx5_1 | mlx5_0",
        "--ucx-net-devices=mlx5_1:1,eth0 | mlx5_1",
        "--ucx-net-devices=mlx5_[0-3]:1 | mlx5_0 mlx5_1",
      })
  void commandTakesFilters(String option, String devices) {
    assertThat(String.join(" ", run("--simulate=roce-server", option).findValuesAsText("device")))
        .isEqualTo(devices);
  }

  @Test
  void malformedFilterIsAWrongCall() {
    Outcome outcome = Outcome.ofRdmamap("list", "--simulate=laptop", "--nccl-ib-hca=rxe0:x");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("position 6");
  }
}
