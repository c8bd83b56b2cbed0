package io.rdmamap.netlink.internal.message;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ProcessesTest {
  @Test
  void aThreadOfThisJvmResolvesToThisJvm() throws IOException {
    int thread =
        Integer.parseInt(
            Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName().toString());
    int pid = (int) ProcessHandle.current().pid();
    assertThat(thread).isNotEqualTo(pid);
    assertThat(Processes.OWN.ownerOf(thread))
        .isEqualTo(new Processes.Task(pid, Optional.of("java")));
  }

  @Test
  void aNameCannotPoseAsTheProcessId(@TempDir Path proc) throws IOException {
    Files.createSymbolicLink(proc.resolve("self"), Path.of("1"));
    Files.writeString(
        Files.createDirectory(proc.resolve("8")).resolve("status"),
        "Name:\ta\rTgid: 3\r\nTgid:\t7\n");
    Files.writeString(Files.createDirectory(proc.resolve("7")).resolve("comm"), "a\nb\n");
    assertThat(new Processes(proc, 1).ownerOf(8))
        .isEqualTo(new Processes.Task(7, Optional.of("a\nb")));

    // A process that has ended, and a /proc of another PID namespace.
    assertThat(new Processes(proc, 1).ownerOf(9))
        .isEqualTo(new Processes.Task(9, Optional.empty()));
    assertThat(new Processes(proc, 2).ownerOf(8))
        .isEqualTo(new Processes.Task(8, Optional.empty()));
  }
}
