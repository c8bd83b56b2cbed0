package io.rdmamap.it.kernel;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;

import io.rdmamap.Deadline;
import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.cli.Main;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Verdict;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.kernel.guest.SimHca;
import io.rdmamap.it.kernel.guest.SimHca.Command;
import io.rdmamap.support.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Reads that block inside the kernel, unkillably, as they do when firmware dies. */
class HungAdapterTest {
  /** Long enough for a sound device under emulation, on a busy machine. */
  private static final Duration LIMIT = Duration.ofSeconds(8);

  @AutoClose("shutdown")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private final RdmaHost host =
      RdmaDevices.host().toBuilder().deadline(Deadline.of(LIMIT, threads)).build();

  @Test
  void hungPerformanceAgentCostsOneDeviceAndOneCommand(Guest guest) {
    SimHca hca = guest.simhca();
    RdmaDevices.host().counters();
    Sampler sampler = host.sampler();
    assertThat(sampler.sample().problems()).isEmpty();
    hca.resetCounts();
    hca.hang(Command.PMA);
    for (int i = 0; i < 20; i++) {
      CounterSnapshot sample = sampler.sample();
      assertThat(getOnlyElement(sample.problems()).isHang()).isTrue();
      assertThat(sample.port(SimHca.PORT_1).orElseThrow().traffic().rxBytes().reason())
          .hasValue(Reading.Reason.TIMED_OUT);
      assertThat(sample.port(new PortId("rxe0", 1)).orElseThrow().counters()).isNotEmpty();
    }
    sampler.close();
    assertThat(hca.count(Command.PMA)).isEqualTo(1);

    hca.release();
    await("the device", () -> host.counters().problems().isEmpty());
  }

  @Test
  void hangIsAFaultAndAFailureIsNot(Guest guest) {
    SimHca hca = guest.simhca();
    HealthPolicy policy = HealthPolicy.installed();
    policy.examine(RdmaDevices.host());
    hca.fail(Command.QUERY_PORT);
    assertThat(host.inventory().lacks(SimHca.PORT_1, Problem.Aspect.STATE)).isTrue();
    assertThat(policy.examine(host).verdict(SimHca.DEVICE)).isEqualTo(Verdict.UNKNOWN);

    hca.fail();
    hca.hang(Command.values());
    HealthReport report = policy.examine(host);
    assertThat(getOnlyElement(report.findingsOfRule("device-hung")).device())
        .hasValue(SimHca.DEVICE);
    assertThat(report.verdict(SimHca.DEVICE)).isEqualTo(Verdict.FAILED);
    assertThat(report.verdict("rxe0")).isEqualTo(Verdict.HEALTHY);
  }

  @Test
  void commandsAnswerOrSayWhyNot(Guest guest) {
    guest.simhca().hang(Command.values());
    Outcome queues = Outcome.ofRdmamap("queues", "--timeout", "2");
    assertThat(queues.status()).isEqualTo(0);
    assertThat(queues.err()).containsMatch("simhca0.*no answer within");
    assertThat(queues.out()).contains("rxe1");
    assertThat(Outcome.ofRdmamap("queues", "--device", "simhca0", "--timeout", "2").status())
        .isEqualTo(1);
    assertThat(Outcome.ofRdmamap("queues", "--device", "^simhca0").status()).isEqualTo(0);
    Outcome.ofRdmamap("list", "--device", "rxe0", "--timeout", "60").text();
    Outcome list = Outcome.ofRdmamap("list", "--timeout", LIMIT.toSeconds() + "s");
    assertThat(list.out()).contains("rxe1");
    assertThat(list.err()).contains("/sys/class/infiniband/simhca0: no answer within");
  }

  @Test
  void doctorEndsItsAnswerThoughItCannotExit(Guest guest) throws IOException, InterruptedException {
    SimHca hca = guest.simhca();
    hca.hang(Command.PMA);
    // The reader of the pipe writes its file only once it has seen the end of the answer.
    Path answer = Path.of("/tmp/doctor.json");
    guest.change("true", "rm -f " + answer);
    Process shell =
        guest.start(
            ROOT,
            "bash",
            "-c",
            "set -o pipefail; \"$0\"/bin/java -XX:Flags=/run/jvm-flags -cp '/run/classpath/*' \"$1\""
                + " doctor --json --timeout 15 | (cat >\"$2.part\"; mv \"$2.part\" \"$2\")",
            System.getProperty("java.home"),
            Main.class.getName(),
            answer.toString());
    for (int second = 0; second < 300 && !Files.exists(answer); second++) {
      TimeUnit.SECONDS.sleep(1);
    }
    assertThat(Outcome.parse(Files.readString(answer)).at("/findings/0/rule").asText())
        .isEqualTo("device-hung");
    assertThat(shell.waitFor(3, TimeUnit.SECONDS)).isFalse();
    hca.release();
    assertThat(shell.waitFor()).isEqualTo(2);
  }
}
