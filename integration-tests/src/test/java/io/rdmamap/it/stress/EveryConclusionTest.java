package io.rdmamap.it.stress;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.collect.Iterators;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.Scope;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaException;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Severity;
import io.rdmamap.placement.ContainerDevices;
import io.rdmamap.placement.Rails;
import io.rdmamap.placement.Topology;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What {@link EveryFailureTest} does for values, for what follows from them. One failed file or
 * folder never yields a fault or a change, nor another placement without a problem that says so.
 */
@Tag("slow")
class EveryConclusionTest {
  private static final Set<String> FATAL =
      Set.of("/", "/sys", "/sys/class", "/sys/class/infiniband");

  enum Host {
    INFINIBAND_RAILS,
    ROCE_WITH_FUNCTIONS,
    BOND;

    FakeHost build() {
      FakeHost.Builder host = FakeHost.builder().gpu(gpu -> {}).gpu(gpu -> {});
      switch (this) {
        case INFINIBAND_RAILS ->
            host.device(DeviceProfile.MLX5, "ib0", d -> d.gidSlots(2))
                .device(DeviceProfile.MLX5, "ib1", d -> d.gidSlots(2))
                .device(DeviceProfile.MLX5_ROCE, "store", d -> d.netdevs("eth0").gidSlots(4));
        case ROCE_WITH_FUNCTIONS ->
            host.device(DeviceProfile.MLX5_ROCE, "pf", d -> d.netdevs("eth0").gidSlots(6))
                .device(DeviceProfile.MLX5_VF, "vf", d -> d.parent("pf").gidSlots(4))
                .device(DeviceProfile.MLX5_SF, "sf", d -> d.parent("pf").gidSlots(4))
                .device(DeviceProfile.RXE, "soft", d -> d.netdevs("eth9").gidSlots(3))
                .vlan("eth0", 7);
        case BOND ->
            host.device(DeviceProfile.MLX5_ROCE, "left", d -> d.netdevs("eth0").gidSlots(6))
                .device(DeviceProfile.MLX5_ROCE, "right", d -> d.netdevs("eth1").gidSlots(6))
                .bond("bond0", "eth0", "eth1");
      }
      return host.build();
    }
  }

  private final Set<String> violations = new TreeSet<>();
  private int effects;

  @ParameterizedTest
  @EnumSource
  void noFaultAndNoChange(Host kind) {
    try (FakeHost fake = kind.build()) {
      RdmaHost host = fake.host();
      Inventory inventory = host.inventory();
      List<PortId> rails = Rails.of(inventory.devices()).usable();
      List<HealthPolicy> policies =
          List.of(
              HealthPolicy.installed(),
              HealthPolicy.installed().toBuilder().expectPorts(host.portIds()).build(),
              HealthPolicy.installed().toBuilder()
                  .expectActivePorts(rails.size())
                  .expectRate(
                      inventory
                          .port(rails.get(0))
                          .orElseThrow()
                          .rate()
                          .orElseThrow()
                          .bitsPerSecond())
                  .build());
      HealthPolicy reading = policies.get(0);
      Evidence sound = host.evidence(reading);
      policies.forEach(policy -> assertThat(policy.judge(sound).reasons()).isEmpty());
      Map<String, Evidence> broken = new LinkedHashMap<>();
      forEachFailure(
          fake,
          fake.log().touched(),
          entry -> broken.put(entry, fake.advance(Duration.ofSeconds(1)).host().evidence(reading)));
      Evidence healed = fake.advance(Duration.ofSeconds(1)).host().evidence(reading);
      broken.forEach(
          (entry, evidence) -> {
            Evidence failing = evidence.since(sound);
            policies.forEach(policy -> judge(entry, policy.judge(failing)));
            judge(entry, reading.judge(healed.since(evidence)));
            List<InventoryChange> changes = new ArrayList<>();
            changes.addAll(InventoryChange.between(inventory, evidence.inventory()));
            changes.addAll(InventoryChange.between(evidence.inventory(), inventory));
            changes.forEach(change -> violations.add(entry + " changes " + change));
          });
    }
    assertThat(violations).isEmpty();
    assertThat(effects).isGreaterThan(25);
  }

  /** The hosts above have too few GPUs and rails for one to seem missing. */
  @ParameterizedTest
  @EnumSource
  void noPresetLosesARailWithAFolder(HostPreset preset) {
    try (FakeHost fake = FakeHost.of(preset)) {
      int rails = Rails.of(fake.host().devices()).usable().size();
      HealthPolicy policy = HealthPolicy.standard().toBuilder().expectActivePorts(rails).build();
      List<String> folders =
          fake.log().touched().stream()
              .filter(entry -> entry.matches(".*/infiniband/mlx5_[01](/ports(/\\d+)?)?|.*/rxe0"))
              .toList();
      assertThat(folders).isNotEmpty();
      forEachFailure(fake, folders, entry -> judge(entry, policy.examine(fake.host())));
    }
    assertThat(violations).isEmpty();
  }

  private void judge(String entry, HealthReport report) {
    effects += report.reasons().isEmpty() ? 0 : 1;
    report.reasons().stream()
        .filter(finding -> finding.severity() != Severity.UNKNOWN)
        .forEach(finding -> violations.add(entry + " gives " + finding));
  }

  @ParameterizedTest
  @EnumSource
  void noOtherAnswerInSilence(Host kind) {
    try (FakeHost fake = kind.build()) {
      questions(fake).forEach((name, question) -> ask(fake, name, question));
    }
    assertThat(violations).isEmpty();
    assertThat(effects).isGreaterThan(25);
  }

  private void ask(FakeHost fake, String name, Function<RdmaHost, Object> question) {
    fake.log().clear();
    Object sound = Answer.of(fake.host(), question).requireComplete();
    forEachFailure(
        fake,
        fake.log().touched(),
        entry -> {
          Answer<Object> answer = Answer.of(fake.host(), question);
          effects += answer.value().equals(sound) ? 0 : 1;
          if (answer.isComplete() && !answer.value().equals(sound)) {
            violations.add(entry + " silently alters " + name);
          }
        });
  }

  private static Map<String, Function<RdmaHost, Object>> questions(FakeHost fake) {
    Map<String, Function<RdmaHost, Object>> questions = new LinkedHashMap<>();
    questions.put("gpus", RdmaHost::gpus);
    questions.put("the ports", RdmaHost::portIds);
    questions.put("the placement", EveryConclusionTest::placement);
    questions.put(
        "the totals", host -> host.counters(CounterSelection.traffic()).totals(Scope.ADAPTER));
    for (var netdev : fake.netdevs()) {
      questions.put("portsOf " + netdev, host -> host.portsOf(netdev.name()));
      questions.put("netdev " + netdev, host -> host.netdev(netdev.name()));
    }
    for (RdmaPort port : fake.host().inventory().ports()) {
      questions.put("netdevsOf " + port.id(), host -> host.netdevsOf(port.id()));
      questions.put("physicalNetdevsOf " + port.id(), host -> host.physicalNetdevsOf(port.id()));
    }
    return questions;
  }

  private static Object placement(RdmaHost host) {
    Inventory inventory = host.inventory();
    Rails rails = Rails.of(inventory.devices());
    return List.of(
        inventory.ports().stream().map(port -> List.of(port.role(), port.bond())).toList(),
        rails.uses(),
        Topology.ofRails(rails).assign(host.gpus()),
        host.endpoints(inventory).list(),
        ContainerDevices.of(inventory.devices()).nodes());
  }

  /** Fails each file and folder in turn; of the counters in one folder, only the first. */
  private void forEachFailure(FakeHost fake, List<String> entries, Consumer<String> check) {
    Set<String> kinds = new HashSet<>();
    Iterator<Fault> faults = Iterators.cycle(Fault.values());
    for (String entry : new TreeSet<>(entries)) {
      Path path = fake.root().resolve(entry);
      boolean isFolder = Files.isDirectory(path, NOFOLLOW_LINKS);
      if (FATAL.contains(entry)
          || !kinds.add(entry.replaceFirst("(counters|/cm_\\w+)/.+", "$1/*"))
          || !(isFolder || Files.isRegularFile(path, NOFOLLOW_LINKS))) {
        continue;
      }
      fake.fail(entry, isFolder ? Fault.PERMISSION_DENIED : faults.next());
      try {
        check.accept(entry);
      } catch (RdmaException e) {
        violations.add(entry + " throws " + e);
      }
      fake.heal(entry).log().clear();
    }
  }
}
