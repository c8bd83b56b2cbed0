package io.rdmamap.it.testkit;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.rdmamap.support.Shared;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class Junit5Test {
  @Test
  void extensionPassesItsTestsUnderJunit5() throws Exception {
    List<String> classPath = new ArrayList<>();
    classPath.add(Shared.project().resolve("integration-tests/target/junit-5.jar").toString());
    for (String entry :
        Splitter.on(File.pathSeparator).split(System.getProperty("java.class.path"))) {
      if (!new File(entry).getName().matches("(junit|jqwik|surefire).*\\.jar")) {
        classPath.add(entry);
      }
    }
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                String.join(File.pathSeparator, classPath),
                "org.junit.platform.console.ConsoleLauncher",
                "execute",
                "--select-class",
                ExtensionTest.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(java.getInputStream().readAllBytes(), UTF_8);
    assertThat(output).contains(" 3 tests successful");
    assertThat(java.waitFor()).isEqualTo(0);
  }
}
