package io.rdmamap.spark;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.codahale.metrics.MetricRegistry;
import com.google.common.collect.Lists;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.Verdict;
import io.rdmamap.placement.Expectation;
import io.rdmamap.spark.Messages.Poll;
import io.rdmamap.spark.Messages.Reply;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.ServerLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Executors and a driver with no Spark between them. bin/spark-tests runs the real thing. */
class AgentsTest {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Settings SETTINGS =
      new Settings(DeviceFilter.all(), SECOND, SECOND, Expectation.none());

  private final RdmaCluster cluster = new RdmaCluster();
  private final FakeHost fake = FakeHost.builder().hostNumber(1).mlx5Roce("mlx5_0", "eth0").build();
  private final List<Executor> all = new ArrayList<>();

  private final class Executor {
    final MetricRegistry metrics = new MetricRegistry();
    final HostAgent agent;
    final String id;

    Executor(String id, Supplier<RdmaHost> host) {
      cluster.update(roster -> roster.add(id, "pod-" + id));
      this.id = id;
      agent = new HostAgent(id, SETTINGS, host, metrics, fake.scheduler());
      all.add(this);
    }

    void turns(int count) throws Exception {
      for (int i = 0; i < count; i++) {
        fake.advance(SECOND);
        agent.turn(this::ask, fake.ticker().read());
      }
    }

    private Reply ask(Poll poll) {
      return cluster.receive(Messages.read(Messages.write(poll), Poll.class));
    }
  }

  @AfterEach
  void close() {
    fake.close();
  }

  private long bytesSent() {
    return all.stream().mapToLong(each -> each.metrics.counter("txBytes").getCount()).sum();
  }

  private ClusterSurvey surveyAnsweredBy(Executor... executors) throws Exception {
    FutureTask<ClusterSurvey> survey =
        new FutureTask<>(() -> cluster.survey(Duration.ofMinutes(1)));
    new Thread(survey).start();
    while (!survey.isDone()) {
      for (Executor executor : executors) {
        executor.turns(1);
      }
    }
    return survey.get();
  }

  @Test
  void anExecutorThatWasGivenUpButStillRunsCreditsNothingMore() throws Exception {
    Executor first = new Executor("1", fake::host);
    Executor second = new Executor("2", fake::host);
    first.turns(2);
    second.turns(2);
    fake.port("mlx5_0", 1).transmit(4000);
    first.turns(1);
    second.turns(1);
    assertThat(bytesSent()).isEqualTo(4000);

    cluster.update(roster -> roster.remove("1"));
    second.turns(2);
    fake.port("mlx5_0", 1).transmit(800);
    second.turns(1);
    first.turns(2);
    assertThat(bytesSent()).isEqualTo(4800);
    assertThat(first.metrics.getGauges().keySet()).containsExactly("speaker");
  }

  @Test
  void podsWithDevicesOfTheirOwnEachCount() throws Exception {
    try (FakeHost node = FakeHost.builder().mlx5("a").mlx5("b").exclusiveNamespaces().build()) {
      for (String device : List.of("a", "b")) {
        Executor executor =
            new Executor(device, () -> node.host().narrow(DeviceFilter.only(device)));
        executor.turns(2);
        node.port(device, 1).transmit(4000);
        executor.turns(1);
      }
      assertThat(bytesSent()).isEqualTo(8000);
    }
  }

  @Test
  void trafficThatCannotBeReadIsNoMetric() throws Exception {
    try (FakeHost pod = FakeHost.builder().mlx5Roce("mlx5_0", "eth0").containerView().build()) {
      Executor executor = new Executor("1", pod::host);
      executor.turns(3);
      assertThat(executor.metrics.getCounters().keySet()).containsExactly("incompleteIntervals");
      assertThat(executor.metrics.counter("incompleteIntervals").getCount()).isEqualTo(1);
    }
  }

  @Test
  void aChangeNamesStagesThatEndedSinceTheLastLookAndSurvivesABadListener() throws Exception {
    List<VerdictChange> changes = new ArrayList<>();
    cluster.onVerdictChange(change -> List.of().get(0));
    cluster.onVerdictChange(changes::add);
    Executor executor = new Executor("1", fake::host);
    executor.turns(1);
    cluster.update(roster -> roster.taskStarted("1", 3));
    cluster.update(roster -> roster.taskEnded("1", 3));
    cluster.update(roster -> roster.taskStarted("1", 4));
    executor.turns(1);
    cluster.update(roster -> roster.taskStarted("1", 5));
    cluster.update(roster -> roster.taskEnded("1", 5));
    fake.port("mlx5_0", 1).linkDown();
    executor.turns(1);
    assertThat(changes).hasSize(1);
    assertThat(changes.get(0).toString())
        .startsWith("pod-1 is FAILED, and was HEALTHY, during stages [4, 5]");
  }

  @Test
  void aLinkThatKeepsFlappingIsOneChange() throws Exception {
    List<VerdictChange> changes = new ArrayList<>();
    cluster.onVerdictChange(changes::add);
    Executor executor = new Executor("1", fake::host);
    executor.turns(2);
    for (int i = 0; i < 3; i++) {
      fake.port("mlx5_0", 1).flap();
      executor.turns(20);
    }
    assertThat(changes).hasSize(1);
    executor.turns(45);
    assertThat(cluster.verdicts()).containsExactly("pod-1", Verdict.HEALTHY);
  }

  @Test
  void aRailThatHasGoneIsRememberedUnderAnotherExecutorToo() throws Exception {
    try (FakeHost two = FakeHost.builder().mlx5Roce("a", "eth0").mlx5Roce("b", "eth1").build()) {
      PciAddress address = two.host().device("b").orElseThrow().pciAddress().orElseThrow();
      Executor executor = new Executor("1", two::host);
      executor.turns(2);
      two.device("b").unplug();
      two.remove("/sys/bus/pci/devices/" + address);
      executor.turns(4);
      cluster.update(roster -> roster.remove("1"));
      executor = new Executor("2", two::host);
      executor.turns(3);
      assertThat(cluster.verdicts()).containsExactly("pod-1", Verdict.DEGRADED);
    }
  }

  @Test
  void theVerdictAndTheTasksGoByTheHostsRails() throws Exception {
    for (int seed = 0; seed < 6; seed++) {
      ServerLayout layout = ServerLayout.random(seed).withEveryOtherCard();
      List<PortId> left = layout.rails().subList(1, layout.rails().size());
      try (FakeHost server = layout.build()) {
        server.port(layout.rails().get(0).device(), 1).linkDown();
        Executor executor = new Executor("host" + seed, server::host);
        executor.turns(2);

        assertThat(SETTINGS.rails(server.host()).usable()).containsExactlyElementsIn(left);
        assertThat(executor.metrics.getGauges().get("usableRails").getValue())
            .isEqualTo(left.size());
        assertThat(cluster.verdicts().values())
            .containsExactly(left.isEmpty() ? Verdict.FAILED : Verdict.DEGRADED);
        cluster.update(roster -> roster.remove(executor.id));
        executor.turns(1);
      }
    }
  }

  @Test
  void theTasksOfAHostGetOneListForNccl() {
    try (FakeHost two = FakeHost.builder().mlx5("a").mlx5("b").build()) {
      assertThat(new RdmaTask(SETTINGS, two.host(), List.of(new PortId("b", 1))).variables())
          .containsExactly("NCCL_IB_HCA", "=a:1,b:1", "UCX_NET_DEVICES", "b:1");
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 8", "1, 8, 8", "1, 4, 4", "2, 1, 4", "2, 4, 4", "8, 1, 8", "8, 8, 8"})
  void executorsThatSeeAllRailsStartOnDifferentOnes(int amount, int hosts, int onOneHost) {
    List<String> rails = IntStream.range(0, 8).mapToObj(i -> "mlx5_" + i + "/1").toList();
    List<List<String>> shares =
        IntStream.range(0, onOneHost)
            .mapToObj(i -> RdmaDiscovery.share(rails, amount, Integer.toString(1 + i * hosts)))
            .toList();

    assertThat(Lists.transform(shares, share -> share.get(0))).containsNoDuplicates();
    for (List<String> share : shares) {
      assertThat(share).hasSize(amount);
      assertThat(RdmaDiscovery.portOf(Collections.min(share), share))
          .isEqualTo(PortId.parse(share.get(0)));
    }
  }

  @Test
  void anotherExecutorOfTheHostAnswersForOneThatIsLost() throws Exception {
    new Executor("1", fake::host).turns(1);
    Executor second = new Executor("2", fake::host);
    second.turns(1);
    assertThat(cluster.survey(Duration.ofMillis(1)).failures())
        .containsExactly("pod-1", "no answer within 1 ms");
    cluster.update(roster -> roster.remove("1"));
    assertThat(surveyAnsweredBy(second).inventories())
        .containsExactly("pod-1", fake.host().inventory());
  }

  @Test
  void aHostThatCannotBeReadAndOneThatNeverSpokeAreNamed() throws Exception {
    Executor sound = new Executor("1", fake::host);
    Executor broken =
        new Executor(
            "2",
            () -> {
              throw new RdmaException("no sysfs here");
            });
    sound.turns(2);
    broken.turns(2);
    ClusterSurvey survey = surveyAnsweredBy(sound, broken);
    assertThat(survey.failures()).containsExactly("pod-2", "no sysfs here");
    assertThat(survey.reports().keySet()).containsExactly("pod-1");
    assertThat(cluster.verdicts()).containsEntry("pod-2", Verdict.UNKNOWN);

    cluster.update(roster -> roster.add("3", "pod-3"));
    assertThat(cluster.survey(Duration.ofMillis(1)).failures()).containsKey("pod-3 (executor 3)");
  }

  @Test
  void aTaskIsToldIfItsPortHasGoneDown() {
    List<PortId> ports = List.of(PortId.parse("mlx5_0/1"));
    assertThat(new RdmaTask(SETTINGS, fake.host(), ports).variables())
        .containsEntry("NCCL_IB_GID_INDEX", "3");
    fake.port("mlx5_0", 1).linkDown();
    assertThat(assertThrows(RdmaException.class, () -> new RdmaTask(SETTINGS, fake.host(), ports)))
        .hasMessageThat()
        .contains("not active");
    fake.fail("/sys/class/infiniband/mlx5_0/ports", Fault.PERMISSION_DENIED);
    assertThat(assertThrows(RdmaException.class, () -> new RdmaTask(SETTINGS, fake.host(), ports)))
        .hasMessageThat()
        .endsWith("it could not be read");
  }
}
