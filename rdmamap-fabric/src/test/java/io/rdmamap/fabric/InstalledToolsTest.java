package io.rdmamap.fabric;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.device.RdmaException;
import org.junit.jupiter.api.Test;

class InstalledToolsTest {
  private static final String PATH = "/usr/bin:/bin";

  private static String whyNot(String path, int seconds, String... command) {
    return assertThrows(RdmaException.class, () -> new InstalledTools(path, seconds).run(command))
        .getMessage();
  }

  @Test
  void wordsStayText() {
    assertThat(new InstalledTools(PATH, 60).run("echo", "$HOME;")).isEqualTo("$HOME;\n");
  }

  @Test
  void saysWhyThereIsNoAnswerWithoutQuotingTheProgram() {
    assertThat(whyNot("/nowhere", 60, "echo")).isEqualTo("is not installed");
    assertThat(whyNot(PATH, 60, "sh", "-c", "echo secret >&2; exit 7"))
        .isEqualTo("exited with status 7");
    assertThat(whyNot(PATH, 0, "sleep", "60")).isEqualTo("gave no answer in 0 s");
  }
}
