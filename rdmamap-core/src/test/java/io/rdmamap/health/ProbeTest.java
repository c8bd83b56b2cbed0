package io.rdmamap.health;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.support.Examination;
import io.rdmamap.testkit.Fault;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A rule fetches its own inputs. */
@Tag("slow")
class ProbeTest extends Examination {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Probe<String> FAN =
      Probe.of("fan", String.class, (host, seen) -> Files.readString(host.root().resolve("fan")));

  /** A user's rule, which fails if its probe says "stopped". */
  private record Mine(String name, CounterSelection counters, List<Probe<?>> probes)
      implements HealthRule {
    Mine(String name, Probe<?> probe) {
      this(name, CounterSelection.named(), List.of(probe));
    }

    @Override
    public List<Finding> check(Inspection inspection) {
      return inspection
          .evidence()
          .input(String.class)
          .map(
              text ->
                  text.equals("stopped")
                      ? List.of(Finding.builder(name, Severity.FAILED, text).build())
                      : List.<Finding>of())
          .orElse(List.of(Finding.skipped(name, "not read")));
    }
  }

  @Test
  void rulesShareOneReadOfAProbe() {
    fake.file("/fan", "stopped");
    policy.add(new Mine("one", FAN)).add(new Mine("two", FAN));
    assertThat(reasons(now())).containsExactly("FAILED one", "FAILED two");
    assertThat(fake.log().opens().stream().filter("/fan"::equals)).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "IO_ERROR, UNKNOWN mine: cannot read the fan: Input/output error",
    "NOT_SUPPORTED, SKIPPED mine: cannot read the fan: Operation not supported",
    "PERMISSION_DENIED, SKIPPED mine: cannot read the fan: permission denied",
  })
  void failedProbeIsItsRulesFinding(Fault fault, String finding) {
    fake.file("/fan", "stopped").fail("/fan", fault);
    policy.add(new Mine("mine", FAN));
    assertThat(getOnlyElement(now().findingsOfRule("mine")).toString()).isEqualTo(finding);

    Evidence given = fake.host().evidence(policy.build()).with(String.class, "running");
    assertThat(policy.build().judge(given).findingsOfRule("mine")).isEmpty();
  }

  @Test
  void hungProbeCostsOnlyItsRule() {
    CompletableFuture<String> never = new CompletableFuture<>();
    policy.add(new Mine("mine", Probe.of("fan", String.class, (host, seen) -> never.join())));
    policy.build().judge(Evidence.of(fake.host().inventory(), fake.host().counters()));
    ExecutorService threads = Executors.newCachedThreadPool();
    RdmaHost host =
        fake.host().toBuilder().deadline(Deadline.of(Duration.ofSeconds(2), threads)).build();
    HealthReport report = policy.build().examine(host);
    never.complete("");
    threads.shutdown();
    assertThat(reasons(report)).containsExactly("UNKNOWN mine");
    assertThat(report.reasons().get(0).message()).endsWith("no answer within 2000 ms");
  }

  @Test
  void probeRunsAtEveryLook() throws InterruptedException {
    List<Long> minutes = new ArrayList<>();
    Probe<Boolean> clock =
        Probe.of(
            "clock", Boolean.class, (h, seen) -> minutes.add(h.ticker().read() / MINUTE.toNanos()));
    HealthPolicy built = policy.add(new Mine("mine", clock)).build();
    built.examine(fake.host());
    built.examine(fake.host(), MINUTE);
    assertThat(minutes).containsExactly(0L, 0L, 1L).inOrder();
  }

  @Test
  void twoProbesCannotShareAType() {
    policy.add(new Mine("one", FAN));
    policy.add(new Mine("two", Probe.of("pump", String.class, (host, seen) -> "")));
    assertThat(assertThrows(IllegalArgumentException.class, policy::build))
        .hasMessageThat()
        .contains("pump");
  }

  @Test
  void ruleOnOneDeviceBlindsNoOtherAndReadsOnlyThere() {
    CounterSelection scoped = CounterSelection.named("port_xmit_data").on(DeviceFilter.only("ib"));
    policy.add(new Mine("mine", scoped, List.of()));
    HealthReport report = over(10, () -> fake.port("roce", 1).advanceCounter("link_downed", 1));
    assertThat(reasons(report)).containsExactly("FAILED link-flap roce");
    assertThat(
            fake.log().opens().stream()
                .filter(file -> file.endsWith("/port_xmit_data"))
                .distinct()
                .map(file -> file.contains("/ib/")))
        .containsExactly(true);
  }
}
