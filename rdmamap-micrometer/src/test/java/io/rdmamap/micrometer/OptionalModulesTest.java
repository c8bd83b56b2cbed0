package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.base.Splitter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rdmamap.RdmaHost;
import io.rdmamap.testkit.FakeHost;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptionalModulesTest {
  /** Runs in a class loader that has neither optional module. */
  public static final class Application implements Function<Path, String> {
    @Override
    public String apply(Path root) {
      var registry = new SimpleMeterRegistry();
      try (var metrics = RdmaMetrics.builder(RdmaHost.at(root)).timeLimit(Rig.PATIENCE).build()) {
        metrics.bindTo(registry);
        // Dependency injection reflects on the binder like this.
        return List.of(RdmaMetrics.class.getDeclaredMethods())
            + "\n"
            + registry.getMetersAsString();
      }
    }
  }

  @Test
  void binderWorksWithTheCoreAlone(@TempDir Path root) throws Exception {
    try (var fake = FakeHost.builder().mlx5Roce("mlx5_0", "eth0").build()) {
      fake.exportTo(root);
    }
    List<URL> path = new ArrayList<>();
    for (String entry :
        Splitter.on(File.pathSeparator).split(System.getProperty("java.class.path"))) {
      if (!entry.matches(".*(rdmamap-(ethtool|netlink|testkit)|jna-jpms).*")) {
        path.add(Path.of(entry).toUri().toURL());
      }
    }
    try (var loader =
        new URLClassLoader(path.toArray(new URL[0]), ClassLoader.getPlatformClassLoader())) {
      @SuppressWarnings("unchecked")
      var application =
          (Function<Path, String>)
              loader.loadClass(Application.class.getName()).getConstructor().newInstance();
      String meters = application.apply(root);
      assertThat(meters).contains("rdma.source.up(GAUGE)[source='sysfs']; value=1.0");
      assertThat(meters).doesNotContainMatch("source='(lanes|connections)'");
    }
  }
}
