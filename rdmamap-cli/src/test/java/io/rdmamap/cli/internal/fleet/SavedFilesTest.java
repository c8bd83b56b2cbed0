package io.rdmamap.cli.internal.fleet;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.fleet.HostProfile;
import io.rdmamap.support.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each form of a host, as people really save it, gives the answer of the clean file. */
class SavedFilesTest {
  private static final String BANNER = "*** Authorized use only ***\nLast login: Fri Jan  1\n";

  @TempDir Path folder;

  private static List<byte[]> saved(String text) {
    return List.of(
        text.getBytes(UTF_8),
        ("\ufeff" + text).getBytes(UTF_8),
        (BANNER + text).replace("\n", "\r\n").getBytes(UTF_16),
        (BANNER + "\ufeff" + text + "Connection to node7 closed.\n").getBytes(UTF_8),
        ("[op@node7 ~]$ rdmamap\n" + text + "[op@node7 ~]$ ").getBytes(UTF_8),
        ("```\n" + text + "root@node7:~# exit\nlogout\n```\n").getBytes(UTF_8),
        ("Kim wrote:\n" + text.replaceAll("(?m)^", "> ")).getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"profile", "capture -", "list --json"})
  void givesTheSameAnswer(String command) throws IOException {
    String text = Outcome.ofRdmamap((command + " --simulate=roce-server").split(" ")).text();
    List<byte[]> files = saved(text);
    for (int i = 0; i < files.size(); i++) {
      Files.write(folder.resolve("node" + i), files.get(i));
    }
    Outcome compared = Outcome.ofRdmamap("compare", folder.toString());
    assertThat(compared.err()).isEmpty();
    assertThat(compared.text()).startsWith("Group 1, " + files.size() + " hosts");

    String like = "--like=" + folder.resolve("node3");
    assertThat(Outcome.ofRdmamap("doctor", like, "--simulate=roce-server").status()).isEqualTo(0);
    assertThat(Outcome.ofRdmamap("doctor", like, "--simulate=laptop", "--json").out())
        .contains("like-reference");
  }

  @Test
  void badLineKeepsItsNumberBeneathABanner() {
    String text = BANNER + "rdmamap profile 1\ndevices a\n  driver: mlx5_core\n";
    assertThat(assertThrows(IllegalArgumentException.class, () -> HostProfile.parse(text)))
        .hasMessageThat()
        .startsWith("line 5: expected");
  }
}
