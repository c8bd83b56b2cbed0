package io.rdmamap.it.stress;

import static com.google.common.truth.Truth.assertThat;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Sampler;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A host of some 600 counter files, in a process that may open 64. */
@Tag("slow")
class DescriptorLimitTest {
  @TempDir static Path folder;

  @BeforeAll
  static void export() {
    try (FakeHost fake = FakeHost.of(HostPreset.SRIOV_HOST)) {
      fake.exportTo(folder.resolve("host"));
    }
  }

  @Test
  void valuesStayRightAndTheProgramKeepsHalfOfItsRoom() throws Exception {
    Properties seen = new Properties();
    // Without the flag, the JVM's own threads open cgroup files at any moment and skew the counts.
    String script =
        "ulimit -n 64; $JAVA -XX:-UseContainerSupport '" + Program.class.getName() + "'";
    seen.load(new StringReader(Shell.run(folder, script).text()));

    RdmaHost host = RdmaHost.at(folder.resolve("host"));
    assertThat(seen.get("samples")).isEqualTo(Program.digest(host.counters()));
    try (RdmaMetrics metrics = Program.metricsOf(host)) {
      assertThat(seen.get("meters")).isEqualTo(Program.digest(metrics));
    }
    int room = Integer.parseInt(seen.getProperty("room"));
    assertThat(room).isAtLeast(16);
    for (String moment : List.of("withSamplers", "withMetrics")) {
      int left = Integer.parseInt(seen.getProperty(moment));
      assertThat(left).isAtLeast(room / 2);
      assertThat(left).isLessThan(room);
    }
    assertThat(seen.get("afterwards")).isEqualTo(seen.get("room"));
  }

  @Test
  void watchReportsEveryPort() throws Exception {
    Outcome outcome =
        Shell.run(folder, "ulimit -n 64; $RDMAMAP watch --root host -n 3 -i 10ms --json | tail -1");
    assertThat(outcome.json().get("ports")).hasSize(6);
    assertThat(outcome.json().get("problems")).isEmpty();
    assertThat(outcome.err()).isEmpty();
  }

  /** An application with several samplers, and then with metrics. */
  static final class Program {
    public static void main(String[] args) throws IOException {
      RdmaHost host = RdmaHost.at(Path.of("host"));
      // Opens the jars, which stay open.
      try (RdmaMetrics metrics = metricsOf(host)) {
        digest(metrics);
      }
      digest(host.counters());
      System.out.println("room=" + room());

      TreeSet<String> samples = new TreeSet<>();
      try (Sampler a = host.sampler();
          Sampler b = host.sampler();
          Sampler c = host.sampler()) {
        for (Sampler sampler : List.of(a, b, c, a, b, c)) {
          samples.add(digest(sampler.sample()));
        }
        System.out.println("samples=" + String.join(" or ", samples));
        System.out.println("withSamplers=" + room());
      }
      try (RdmaMetrics metrics = metricsOf(host)) {
        System.out.println("meters=" + digest(metrics));
        System.out.println("withMetrics=" + room());
      }
      System.out.println("afterwards=" + room());
    }

    static RdmaMetrics metricsOf(RdmaHost host) {
      return RdmaMetrics.builder(host)
          .lanes(false)
          .connections(false)
          .timeLimit(Duration.ofMinutes(5))
          .build();
    }

    static String digest(CounterSnapshot snapshot) {
      return snapshot.ports().toString().hashCode() + " " + snapshot.problems();
    }

    static String digest(RdmaMetrics metrics) {
      var registry = new SimpleMeterRegistry();
      metrics.bindTo(registry);
      TreeSet<String> counters = new TreeSet<>();
      for (var meter : registry.getMeters()) {
        if (meter instanceof FunctionCounter counter) {
          counters.add(counter.getId() + "=" + counter.count());
        }
      }
      return counters.size() + " " + counters.hashCode() + " " + metrics.problems();
    }

    /** Counts the files that can still be opened. */
    private static int room() throws IOException {
      List<FileInputStream> open = new ArrayList<>(List.of(new FileInputStream("/dev/null")));
      try {
        while (true) {
          open.add(new FileInputStream("/dev/null"));
        }
      } catch (IOException full) {
        for (FileInputStream file : open) {
          file.close();
        }
        return open.size();
      }
    }
  }
}
