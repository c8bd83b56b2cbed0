package io.rdmamap.cli.internal.event;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.Await.await;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import io.rdmamap.cli.Main;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventsCommandTest {
  @TempDir Path folder;

  /** Runs the command on a copied tree until it has printed the change of one file. */
  private Outcome eventsAfter(String file, String value, String... more) throws Exception {
    Path root = folder.resolve("root");
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      fake.exportTo(root);
    }
    String[] args = {"events", "--root", "" + root, "-i", "10ms", "-n", "1", "--for", "1m"};
    String[] all = ObjectArrays.concat(args, more, String.class);
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    CompletableFuture<Integer> status =
        CompletableFuture.supplyAsync(
            () -> Main.run(new PrintWriter(out), new PrintWriter(err), all));
    await("the start", () -> status.isDone() || err.toString().contains("Watching 1 port"));
    Files.move(
        Files.writeString(folder.resolve("next"), value),
        root.resolve("sys/class/infiniband/mlx5_0/" + file),
        ATOMIC_MOVE);
    return new Outcome("events", status.get(), out.toString(), err.toString());
  }

  @Test
  void jsonIsALineAChange() throws Exception {
    Outcome outcome = eventsAfter("ports/1/state", "2: INIT\n", "--json");
    assertThat(outcome.text().lines().count()).isEqualTo(1);
    JsonNode line = outcome.json();
    assertThat(Instant.parse(line.get("time").asText())).isAtMost(Instant.now());
    assertThat(line.get("kind").asText()).isEqualTo("STATE_CHANGED");
    assertThat(line.get("device").asText()).isEqualTo("mlx5_0");
    assertThat(line.get("port").asInt()).isEqualTo(1);
    assertThat(line.get("state").asText()).isEqualTo("INIT");
    assertThat(line.get("earlier").asText()).isEqualTo("ACTIVE (LinkUp)");
    assertThat(outcome.err()).contains("polling alone");
  }

  @Test
  void textFromTheHostStaysText() throws Exception {
    assertThat(eventsAfter("fw_ver", "2\033[2J\n", "--reread", "10ms").text())
        .matches("\\S+Z mlx5_0: firmware \\S+ became 2\\\\x1b\\[2J\n");
  }

  @Test
  void quietHostPrintsNothingUntilTheTimeIsUp() {
    assertThat(Outcome.ofRdmamap("events", "--simulate", "pod", "--for", "20ms").text()).isEmpty();
    assertThat(Outcome.ofRdmamap("events", "--simulate", "pod", "-n", "0").status()).isEqualTo(2);
  }
}
