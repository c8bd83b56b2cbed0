package io.rdmamap.it.testkit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.ImmutableList;
import com.google.common.jimfs.Jimfs;
import com.google.common.util.concurrent.internal.InternalFutureFailureAccess;
import io.rdmamap.RdmaHost;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OptionalModulesTest {
  @Test
  void testkitWorksWithNothingButTheCoreAndJimfs() throws Exception {
    URL[] required =
        Stream.of(
                FakeHost.class,
                RdmaHost.class,
                Jimfs.class,
                ImmutableList.class,
                InternalFutureFailureAccess.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (var loader = new URLClassLoader(required, ClassLoader.getPlatformClassLoader())) {
      for (String absent : new String[] {Test.class.getName(), "com.sun.jna.Native"}) {
        assertThrows(ClassNotFoundException.class, () -> loader.loadClass(absent));
      }
      Class<?> fakeHost = loader.loadClass(FakeHost.class.getName());
      Class<?> preset = loader.loadClass(HostPreset.class.getName());
      // Reflection links every type in a signature.
      assertThat(fakeHost.getDeclaredMethods()).isNotEmpty();
      assertThat(loader.loadClass(FakeHost.Builder.class.getName()).getDeclaredMethods())
          .isNotEmpty();

      Object server = preset.getField("ROCE_SERVER").get(null);
      try (var fake = (AutoCloseable) fakeHost.getMethod("of", preset).invoke(null, server)) {
        Object host = fakeHost.getMethod("host").invoke(fake);
        assertThat(host.getClass().getMethod("deviceNames").invoke(host).toString())
            .isEqualTo("[mlx5_0, mlx5_1]");
      }
    }
  }
}
