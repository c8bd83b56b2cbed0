package io.rdmamap.cli.internal.fabric;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.RdmaHost;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Destination;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.testkit.FakeHost;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HungDeviceTest {
  @Test
  void everyCommandAnswersThroughTheOtherAdapter() throws InterruptedException {
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").mlx5("mlx5_1").build()) {
      fake.device("mlx5_0").hang();
      RdmaHost host = fake.host().withDeadline(Duration.ofSeconds(2));
      Map<AskingCommand, String> answers =
          Map.of(
              new NodesCommand(), "mlx5_1/1  spine2",
              new ErrorsCommand(), "Ports with errors: 0, but not all could be read",
              new LinksCommand(), "slow: 0",
              new NodeCountersCommand(), "is leaf2");

      for (var each : answers.entrySet()) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Output output =
            new Output(
                new PrintWriter(out), new PrintWriter(err), Destination.FILE, Destination.FILE);

        assertThat(each.getKey().run(Target.real(host), output)).isEqualTo(0);
        assertThat(out.toString()).contains(each.getValue());
        assertThat(err.toString()).contains("warning: /sys/class/infiniband/mlx5_0: ");
      }
    }
  }
}
