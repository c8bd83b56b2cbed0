package io.rdmamap.it.ethtool;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.support.Shared;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hadoop and Spark put their own Commons IO first on the class path. */
@Tag("slow")
class OldCommonsIoTest {
  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-32LE"})
  void aSavedFileIsRead(String charset, @TempDir Path temp) throws Exception {
    Path file = temp.resolve("saved");
    Files.writeString(file, "\ufeffrx_prio3_pause: 696\n", Charset.forName(charset));
    Path old = Shared.project().resolve("integration-tests/target/old-commons-io.jar");
    assertThat(Files.exists(old)).isTrue();
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                old + File.pathSeparator + System.getProperty("java.class.path"),
                "io.rdmamap.cli.Main",
                "lanes",
                "--file",
                file.toString())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(java.getInputStream().readAllBytes(), UTF_8)).contains("696");
    assertThat(java.waitFor()).isEqualTo(0);
  }
}
