package io.rdmamap.ethtool;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaHost;
import io.rdmamap.ethtool.internal.source.EthtoolSource;
import io.rdmamap.internal.linux.NativeAccess;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

class WithoutJnaTest {
  @Test
  @EnabledForJreRange(maxVersion = 21)
  void theDefaultIsTheProgramAndTheIoctlSaysWhatItNeeds() throws Exception {
    URL[] jars =
        Stream.of(EthtoolSource.class, NativeAccess.class, RdmaHost.class, ImmutableList.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (var loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
      Class<?> source = loader.loadClass(EthtoolSource.class.getName());
      assertThat(source.getMethod("system").invoke(null).toString()).isEqualTo("program");
      var e =
          assertThrows(
              InvocationTargetException.class, () -> source.getMethod("ioctl").invoke(null));
      assertThat(e).hasCauseThat().hasMessageThat().contains("needs Linux and JNA");
      assertThat(loader.loadClass(LaneReader.class.getName()).getDeclaredMethods()).isNotEmpty();
    }
  }
}
