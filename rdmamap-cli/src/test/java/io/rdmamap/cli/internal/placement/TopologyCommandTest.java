package io.rdmamap.cli.internal.placement;

import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import io.rdmamap.support.cli.Outcome;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What {@code topology} prints. */
class TopologyCommandTest {

  @Test
  void commandTakesNvidiaSmiSpelling() {
    JsonNode gpus =
        Outcome.ofRdmamap("topology", "--simulate=gpu-node", "--json").json().path("gpus");
    assertThat(gpus.findValuesAsText("ncclIbHca"))
        .containsExactlyElementsIn(
            IntStream.range(0, 8).mapToObj(i -> "=mlx5_" + i + ":1").toList());

    String address = gpus.get(0).path("pciAddress").asText();
    String text =
        Outcome.ofRdmamap(
                "topology", "--simulate=gpu-node", "--gpu=0000" + Ascii.toUpperCase(address))
            .text();
    assertThat(text)
        .containsMatch(
            address + " +PIX +PIX +NODE +NODE( +SYS){4} +NODE +0 +0-15 +mlx5_0/1,mlx5_1/1\n");
    assertThat(Outcome.ofRdmamap("topology", "--simulate=laptop", "--gpu=ee:00.0").err())
        .contains("no PCI function 0000:ee:00.0");
  }
}
