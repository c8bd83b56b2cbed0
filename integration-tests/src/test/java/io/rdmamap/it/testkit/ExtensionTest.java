package io.rdmamap.it.testkit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.junit.FakeHostExtension;
import io.rdmamap.testkit.junit.WithFakeHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs small test classes, in parallel, under a JUnit launcher of their own. */
class ExtensionTest {
  private static final String SUBJECT = "run by the test around it";

  private static ExecutorService pool;

  /** Returns the failures, after checking the number of passes and that all was restored. */
  private static List<String> launch(int passes, Class<?>... classes) throws Exception {
    Path realRoot = RdmaDevices.host().root();
    pool = Executors.newSingleThreadExecutor();
    try {
      pool.submit(() -> {}).get();
      var listener = new SummaryGeneratingListener();
      String parallel = "junit.jupiter.execution.parallel.";
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(Arrays.stream(classes).map(c -> selectClass(c)).toList())
                  .configurationParameter(
                      "junit.jupiter.conditions.deactivate", "*.DisabledCondition")
                  .configurationParameter(parallel + "enabled", "true")
                  .configurationParameter(parallel + "mode.default", "concurrent")
                  .configurationParameter(parallel + "config.strategy", "fixed")
                  .configurationParameter(parallel + "config.fixed.parallelism", "4")
                  .build(),
              listener);
      TestExecutionSummary summary = listener.getSummary();
      List<String> failures =
          summary.getFailures().stream().map(failure -> failure.getException().toString()).toList();
      assertThat(summary.getTestsSucceededCount() + " " + failures).startsWith(passes + " ");
      assertThat(RdmaDevices.host().root()).isEqualTo(realRoot);
      return failures;
    } finally {
      pool.shutdown();
    }
  }

  private static void assertEveryThreadSees(FakeHost fake) throws Exception {
    for (int i = 0; i < 20; i++) {
      assertThat(RdmaDevices.host()).isSameInstanceAs(fake.host());
      assertThat(pool.submit(RdmaDevices::host).get()).isSameInstanceAs(fake.host());
    }
  }

  @Disabled(SUBJECT)
  @WithFakeHost(HostPreset.LAPTOP)
  static class Annotated {
    @BeforeEach
    void renameOnAFreshHost(FakeHost fake) {
      fake.devices().forEach(device -> device.rename(device.name() + "x"));
    }

    @RepeatedTest(5)
    void ofTheClass(FakeHost fake) throws Exception {
      assertThat(RdmaDevices.list().get(0).name()).isEqualTo("rxe0x");
      assertEveryThreadSees(fake);
    }

    @Test
    @WithFakeHost(capture = "/capture/version-1.capture")
    void ofTheMethod(RdmaHost host) {
      assertThat(host.deviceNames()).contains("mlx5_0x");
    }

    @Nested
    class Inner {
      @Test
      void ofTheOuterClass() {
        assertThat(RdmaDevices.host().deviceNames()).containsExactly("rxe0x");
      }
    }
  }

  @Disabled(SUBJECT)
  static class Registered {
    @RegisterExtension
    static final FakeHostExtension HOST = FakeHostExtension.of(FakeHost.builder().mlx5("mine"));

    @RepeatedTest(30)
    void takesItsTurn(FakeHost fake) throws Exception {
      assertEveryThreadSees(fake);
    }
  }

  @Disabled(SUBJECT)
  static class SideBySide {
    @RegisterExtension
    static final FakeHostExtension HOST =
        FakeHostExtension.of(FakeHost.builder()).withoutOverride();

    static final CyclicBarrier BOTH = new CyclicBarrier(2);

    @RepeatedTest(2)
    void meetsTheOther(RdmaHost host) throws Exception {
      BOTH.await(60, TimeUnit.SECONDS);
      assertThat(RdmaDevices.host()).isNotSameInstanceAs(host);
    }
  }

  @Disabled(SUBJECT)
  @WithFakeHost
  static class Faulty {
    @Test
    void leaks(FakeHost fake) throws Exception {
      Files.newByteChannel(fake.root().resolve("sys/class/infiniband/mlx5_0/fw_ver"));
    }

    @Test
    void fails() {
      throw new IllegalStateException("its own failure");
    }

    @Test
    @WithFakeHost(capture = "missing.capture")
    void hasNoCapture() {}
  }

  @Test
  void parallelTestsEachSeeTheirOwnHost() throws Exception {
    assertThat(launch(37, Annotated.class, Registered.class)).isEmpty();
  }

  @Test
  void testsWithoutTheOverrideRunAtOnce() throws Exception {
    assertThat(launch(2, SideBySide.class)).isEmpty();
  }

  @Test
  void failuresAreClearAndReleaseTheTurn() throws Exception {
    String failures = launch(30, Faulty.class, Registered.class).toString();
    assertThat(failures).contains("1 handle(s) left open: [/sys/class/infiniband/mlx5_0/fw_ver]");
    assertThat(failures).contains("its own failure");
    assertThat(failures).contains("no resource missing.capture");
  }
}
