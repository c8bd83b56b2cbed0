package io.rdmamap.cli.internal.placement;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.health.Verdict.DEGRADED;
import static io.rdmamap.health.Verdict.FAILED;
import static io.rdmamap.health.Verdict.HEALTHY;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Ordering;
import com.google.common.collect.Streams;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Verdict;
import io.rdmamap.placement.Expectation;
import io.rdmamap.placement.Rails;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.ServerLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds of the verdict on any ordinary server. -Dlayouts=N tries more of them. */
class LayoutPropertiesTest {
  private enum Trouble {
    DOWN,
    SLOW,
    GONE,
    NO_GID
  }

  static Stream<ServerLayout> layouts() {
    return IntStream.range(0, Integer.getInteger("layouts", 6)).mapToObj(ServerLayout::random);
  }

  private static void cause(Trouble trouble, FakeHost fake, PortId rail) {
    FakePort port = fake.port(rail.device(), rail.number());
    boolean roce =
        fake.host()
            .device(rail.device())
            .orElseThrow()
            .ports()
            .get(0)
            .linkLayer()
            .equals(LinkLayer.ETHERNET);
    switch (trouble) {
      case SLOW -> port.rate("25 Gb/sec (1X EDR)");
      case GONE -> port.device().unplug();
      case NO_GID -> {
        if (roce) {
          port.clearGids();
        } else {
          port.noSubnetManager();
        }
      }
      case DOWN -> port.linkDown().rate("10 Gb/sec (4X SDR)");
    }
  }

  /** Returns the verdicts with nothing declared, with a count and a rate, and with names. */
  private static List<Verdict> verdicts(ServerLayout layout, FakeHost fake) {
    Expectation rate = Expectation.none().withRate(layout.gigabits() * 1_000_000_000L);
    Evidence evidence = HealthPolicy.standard().gather(fake.host());
    return Stream.of(
            Expectation.none(),
            rate.withCount(layout.rails().size()),
            rate.withPorts(layout.rails()))
        .map(expected -> HealthPolicy.builder().expect(expected).build().judge(evidence).verdict())
        .toList();
  }

  /** Breaks the rails one by one, in an order that the layout's rails alone decide. */
  private static List<List<Verdict>> decline(ServerLayout layout, long seed) {
    Random random = new Random(seed);
    List<PortId> rails = new ArrayList<>(layout.rails());
    Collections.shuffle(rails, random);
    List<List<Verdict>> verdicts = new ArrayList<>();
    try (FakeHost fake = layout.build()) {
      verdicts.add(verdicts(layout, fake));
      for (PortId rail : rails) {
        // A rail is slow only beside a faster one, so the last must not just slow down.
        Trouble trouble = Trouble.values()[random.nextInt(4)];
        boolean last = verdicts.size() == rails.size();
        cause(last && trouble == Trouble.SLOW ? Trouble.DOWN : trouble, fake, rail);
        verdicts.add(verdicts(layout, fake));
      }
    }
    return verdicts;
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void aSoundHostIsHealthyAndNoFaultImprovesIt(ServerLayout layout) {
    List<List<Verdict>> verdicts = decline(layout, layout.toString().hashCode());

    assertThat(verdicts.get(0)).containsExactly(HEALTHY, HEALTHY, HEALTHY);
    List<Verdict> faulty = verdicts.stream().skip(1).map(each -> each.get(0)).toList();
    assertThat(faulty).doesNotContain(HEALTHY);
    assertThat(faulty).isInOrder(Ordering.explicit(DEGRADED, FAILED));
    for (List<Verdict> each : verdicts.subList(1, verdicts.size())) {
      assertThat(each.subList(1, 3)).containsExactly(FAILED, FAILED);
    }
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void otherPortsNamesAndOrderChangeNothing(ServerLayout layout) {
    ServerLayout crowded = layout.withEveryOtherCard().shuffled(layout.gpus());

    assertThat(decline(crowded, layout.gpus()))
        .isEqualTo(decline(layout.withRailsOnly(), layout.gpus()));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void deadRailsDegradeUntilNoneIsLeft(ServerLayout layout) {
    try (FakeHost fake = layout.build()) {
      for (PortId rail : layout.rails()) {
        cause(Trouble.DOWN, fake, rail);

        assertThat(fake.host().rails().all()).containsExactlyElementsIn(layout.rails());
        assertThat(HealthPolicy.standard().examine(fake.host()).verdict())
            .isEqualTo(rail.equals(Iterables.getLast(layout.rails())) ? FAILED : DEGRADED);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void everyAnswerHasTheSameRails(ServerLayout layout, @TempDir Path folder) {
    try (FakeHost fake = layout.build()) {
      cause(Trouble.DOWN, fake, layout.rails().get(0));
      String root = "--root=" + fake.exportTo(folder);
      List<String> all = Lists.transform(layout.rails(), PortId::toString);
      List<String> usable = all.subList(1, all.size());

      for (String command : List.of("doctor", "topology")) {
        JsonNode json = Outcome.parse(Outcome.ofRdmamap(command, root, "--json").out());
        assertThat(texts(json.get("rails"))).containsExactlyElementsIn(all);
        assertThat(texts(json.get("usableRails"))).containsExactlyElementsIn(usable);
      }
      assertThat(Outcome.ofRdmamap("export", "labels", root).text().lines().toList())
          .containsAtLeast(
              "rdmamap.io/rails=" + all.size(), "rdmamap.io/usable-rails=" + usable.size());
      assertThat(
              Outcome.ofRdmamap("metrics", root, "--counter=link_downed").text().lines().toList())
          .containsAtLeast(
              "rdma_rails " + all.size() + ".0", "rdma_rails_usable " + usable.size() + ".0");
      List<JsonNode> rails =
          Outcome.ofRdmamap("export", "resource-slice", "--node=n", root, "--json")
              .json()
              .findValues("attributes")
              .stream()
              .filter(port -> port.at("/rail/bool").asBoolean())
              .toList();
      assertThat(rails).hasSize(all.size());
      assertThat(
              rails.stream()
                  .filter(port -> port.at("/usable/bool").asBoolean())
                  .map(port -> port.at("/rdmaDevice/string").asText() + "/1")
                  .toList())
          .containsExactlyElementsIn(usable);
      assertThat(Lists.transform(Rails.of(fake.host().devices()).usable(), PortId::toString))
          .containsExactlyElementsIn(usable);
    }
  }

  private static List<String> texts(JsonNode array) {
    return Streams.stream(array).map(JsonNode::asText).toList();
  }
}
