package io.rdmamap.fabric;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyFileTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0xfedcba9876543210",
        "18364758544493064720\n",
        "\ufeff 0xFEDCBA9876543210 \r\n\r\n",
        "# sa_key 0x2\nsm_key 0x1\nsa_key 0xfedcba9876543210 # ours\nsm_sl 0\n"
      })
  void aKeyIsReadAloneOrFromTheManagersConfiguration(String text) throws IOException {
    Path file = folder.resolve("key");

    assertThat(KeyFile.read(Files.writeString(file, text))).isEqualTo(0xfedcba9876543210L);
    assertThat(KeyFile.read(Files.writeString(file, text, UTF_16))).isEqualTo(0xfedcba9876543210L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "c0ffee", "0xc0ffee\n0x2", "0xc0ffee00000000000", "sm_key 0xc0ffee"})
  void nothingIsGuessedOrShown(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("key"), text);

    var refusal = assertThrows(IllegalArgumentException.class, () -> KeyFile.read(file));

    assertThat(refusal).hasMessageThat().contains("must hold one key");
    assertThat(refusal).hasMessageThat().doesNotContain("c0ffee");
    assertThat(refusal).hasCauseThat().isNull();
  }
}
