package io.rdmamap.internal.capture;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class AtomicFileTest {
  @TempDir Path folder;

  private List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rw-r-----", "r--r--r--", "rw-rw-rw-"})
  void aReplacedFileKeepsItsModeAndNoneOfItsText(String mode) throws IOException {
    Path file = Files.writeString(folder.resolve("rdma.prom"), "a longer, older text");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
    AtomicFile.write(file, out -> out.write("new"));
    assertThat(Files.readString(file)).isEqualTo("new");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file))).isEqualTo(mode);
    assertThat(names()).containsExactly("rdma.prom");
  }

  @Test
  void rootKeepsAnotherUsersFileTheirs() throws IOException {
    Path file = Files.writeString(folder.resolve("rdma.prom"), "old");
    assumeTrue(Files.getAttribute(file, "unix:uid").equals(0), "only root can give a file away");
    Files.setAttribute(file, "unix:uid", 65534);
    Files.setAttribute(file, "unix:gid", 65533);
    AtomicFile.write(file, out -> out.write("new"));
    assertThat(Files.readAttributes(file, "unix:uid,gid"))
        .containsExactly("uid", 65534, "gid", 65533);
  }

  @Test
  void watchersOfTheFolderPassOverTheTemporaryFile() throws IOException {
    AtomicFile.write(
        folder.resolve("rdma.json"), out -> assertThat(names().get(0)).matches("\\..*\\.tmp"));
    assertThat(names()).containsExactly("rdma.json");
  }
}
