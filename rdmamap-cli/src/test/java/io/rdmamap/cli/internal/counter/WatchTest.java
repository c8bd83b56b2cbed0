package io.rdmamap.cli.internal.counter;

import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmamap.cli.internal.output.Destination;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.testkit.FakeHost;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WatchTest {
  @AutoClose private final FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build();

  @Test
  void watchShowsRatesAndMovingErrors() {
    fake.port("mlx5_0", 1).rate("100 Gb/sec (4X EDR)");
    CounterSnapshot before = fake.host().counters();
    fake.port("mlx5_0", 1).receive(12_500_000_000L).advanceCounter("symbol_error", 3);
    CounterDelta delta = fake.advance(Duration.ofSeconds(2)).host().counters().since(before);
    StringWriter out = new StringWriter();
    new WatchText(delta.elapsed(), false)
        .table(delta, Optional.empty())
        .print(new Output(new PrintWriter(out), new PrintWriter(out), Destination.PIPE));
    assertThat(out.toString()).containsMatch("mlx5_0/1 .* 50.0 Gb/s .* 50.0% .* symbol_error \\+3");
    JsonNode port = Json.tree(delta).at("/ports/0");
    assertThat(port.at("/traffic/rxBytes/perSecond").asDouble()).isEqualTo(6.25e9);
    assertThat(port.at("/changes/counters~1symbol_error/increase").asInt()).isEqualTo(3);
  }
}
