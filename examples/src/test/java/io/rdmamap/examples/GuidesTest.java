package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.counter.Counter;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Verdict;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class GuidesTest {
  @Test
  void smallPacketsFailANode() {
    try (var fake = FakeHost.builder().mlx5Roce("mlx5_0", "eth0").build()) {
      fake.settings().mtu("eth0", 4200);
      assertThat(SiteRules.policy().examine(fake.host()).verdict()).isEqualTo(Verdict.HEALTHY);
      fake.settings().mtu("eth0", 1500);
      assertThat(SiteRules.policy().examine(fake.host()).verdict()).isEqualTo(Verdict.FAILED);
    }
  }

  @Test
  void aLittleLossBreachesOnlyTheSitesLimit() {
    HealthPolicy policy = SiteRules.policy();
    try (var fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      Evidence before = fake.host().evidence(policy);
      fake.advance(Duration.ofSeconds(10)).port("mlx5_0", 1).setCounter("out_of_sequence", 11);
      var report = policy.judge(fake.host().evidence(policy).since(before));
      assertThat(report.reasons().stream().map(Finding::rule).toList()).containsExactly("no-loss");
    }
  }

  @Test
  void anUnreadGpuCostsEveryGpuItsVariables() {
    try (var fake = FakeHost.of(HostPreset.GPU_NODE)) {
      String gpu = "/sys/bus/pci/devices/" + fake.host().gpus().get(0).address();
      fake.fail(gpu + "/class", Fault.PERMISSION_DENIED);
      assertThrows(RdmaException.class, () -> NcclPerGpu.variables(fake.host()));
    }
  }

  @Test
  void aDirectReadUsesDatagramsAndNetlink() {
    try (var fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      var counters = ReadDirectly.read(fake.host()).ports().get(0).counters();
      assertThat(counters.stream().map(Counter::source).toList())
          .containsAtLeast("umad", "netlink");
    }
  }

  @Test
  void aPulledCableIsHeardOf() {
    var printed = new ByteArrayOutputStream();
    var out = new PrintStream(printed, true, UTF_8);
    try (var fake = FakeHost.builder().mlx5("mlx5_0").build();
        var watcher = WatchHost.watch(fake.host(), fake.scheduler(), out)) {
      fake.port("mlx5_0", 1).linkDown();
      fake.advance(Duration.ofSeconds(1));
      assertThat(printed.toString(UTF_8).lines().toList())
          .contains("mlx5_0/1: ACTIVE (LinkUp) became DOWN (Polling)");
    }
  }

  @Test
  @Tag("slow")
  void aHungAdapterBecomesAProblem() {
    try (var fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      fake.device("mlx5_0").hang();
      assertThat(WatchHost.hangs(fake.host())).isTrue();
    }
  }
}
