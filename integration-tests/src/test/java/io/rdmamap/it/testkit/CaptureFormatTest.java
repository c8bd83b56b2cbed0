package io.rdmamap.it.testkit;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Range;
import com.google.common.io.Resources;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.testkit.FakeHost;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class CaptureFormatTest {
  static final URL VERSION_1 = CaptureFormatTest.class.getResource("/capture/version-1.capture");

  @TempDir Path temp;

  private static String fixture() throws IOException {
    return Resources.toString(VERSION_1, UTF_8);
  }

  private Inventory load(byte[] content) throws IOException {
    try (FakeHost fake = FakeHost.load(Files.write(temp.resolve("x.capture"), content))) {
      Inventory replayed = Capture.replay(temp.resolve("x.capture")).inventory();
      assertThat(replayed).isEqualTo(fake.host().inventory());
      return replayed;
    }
  }

  private String refusal(byte[] content) {
    return assertThrows(RdmaException.class, () -> load(content)).getMessage();
  }

  @Test
  void version1LoadsForEver() throws IOException {
    try (FakeHost fake = FakeHost.builder().capture(VERSION_1).build()) {
      RdmaHost host = fake.host();
      assertThat(host.deviceNames()).containsExactly("mlx5_0", "odd {name}");
      RdmaDevice device = host.devices().get(0);
      assertThat(device.firmwareVersion()).hasValue("a\"b\\c\td\ne é\ud83d\ude00");
      assertThat(device.driver()).hasValue("mlx5_core");
      assertThat(device.numaNode()).hasValue(1);
      assertThat(device.charDevices().get(0).isPresent()).isTrue();
      assertThat(host.source(InterfaceAddresses.class).orElseThrow().addressesOf("ib0")).hasSize(2);
      assertThat(host.counters().ports().get(0).traffic().rxBytes().longValueExact())
          .isEqualTo(4000);
      assertThat(host.inventory().problems().toString()).contains("gone: dangling link");

      Path dir = fake.root().resolve("sys/class/infiniband/mlx5_0");
      assertThat(Files.exists(dir.resolve("ports/1/gids/7"))).isTrue();
      assertThat(Files.exists(dir.resolve("ports/1/gids/8"))).isFalse();
      assertThat(failure(dir.resolve("board_id"))).startsWith("AccessDeniedException");
      assertThat(failure(dir.resolve("hca_type"))).matches("FileSystemException.*No such device");
      assertThat(failure(dir.resolve("ports/1/rate"))).isEqualTo("IOException Invalid argument");
      assertThat(failure(dir.resolve("ports/1/cm_tx_msgs"))).endsWith("Input/output error");
      assertThat(failure(dir.resolve("ports/1/hw_counters"))).startsWith("AccessDeniedException");
    }
  }

  private static String failure(Path path) {
    IOException e =
        assertThrows(
            IOException.class,
            () -> {
              if (Files.isDirectory(path)) {
                Files.newDirectoryStream(path).close();
              } else {
                Files.readString(path);
              }
            });
    return e.getClass().getSimpleName() + " " + e.getMessage();
  }

  @Test
  void fileAsPeopleSaveItGivesTheSameHost() throws IOException {
    String clean = fixture();
    Inventory expected = load(clean.getBytes(UTF_8));
    for (String text :
        List.of(
            "\ufeff" + clean.replace("\n", "\r\n"),
            clean.replace("\n", "\r"),
            clean.replaceAll("(?m)^.+$", "\u001b[32m$0\u001b[0m"),
            clean.replace("\n", " \t\n    "),
            clean.replace("file /", "file\t /"),
            clean.replace("\\u00e9", "é"),
            "\n# From node17\n" + clean.strip(),
            "Welcome to node17\n[root@node17 ~]# rdmamap capture -\n" + clean + "[root@node17 ~]# ",
            "Here it is:\n```text\n" + clean + "```\n\n-- \nSent from my desk\n",
            clean.strip() + "user@host:~$ ",
            clean.strip() + "[root@node17 ~]",
            clean.replaceAll("(?m)^", "> > ").replace("> > \n", ">>\n"),
            clean.replaceAll("(?m)^", "> > "))) {
      assertThat(load(text.getBytes(UTF_8))).isEqualTo(expected);
    }
    assertThat(load(("\ufeff" + clean).getBytes(UTF_16LE))).isEqualTo(expected);
    assertThat(load(gzip(clean.getBytes(UTF_8)))).isEqualTo(expected);
    assertThat(refusal(Arrays.copyOf(gzip(clean.getBytes(UTF_8)), 99))).endsWith("it is truncated");
    assertThat(refusal(clean.replace("[end]", "[enduser@host:~$ ").getBytes(UTF_8)))
        .contains("truncated");
    assertThat(refusal((clean.strip() + clean).getBytes(UTF_8))).contains("holds one capture");
    assertThat(refusal(clean.replace("\n\n", "\n>>\n").getBytes(UTF_8))).contains(">>");
    assertThat(refusal(clean.replaceAll("(?m)^", "node17: ").getBytes(UTF_8)))
        .contains("must stand alone on its line");
    assertThat(refusal(clean.replace("\\u00e9", "é").getBytes(ISO_8859_1)))
        .endsWith("line 15: the line is not UTF-8");
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  @Test
  void anArchiveIsToBeUnpacked() throws IOException {
    byte[] tar = ("\0".repeat(257) + "ustar\0" + "\0".repeat(249) + fixture()).getBytes(UTF_8);
    assertThat(refusal(tar)).endsWith("is a tar archive; unpack it first");
    assertThat(refusal(gzip(tar))).endsWith("is a tar archive; unpack it first");
    assertThat(refusal("PK\3\4\0\0".getBytes(UTF_8))).endsWith("a zip archive; unpack it first");
    assertThat(refusal("\u00fd7zXZ\0".getBytes(ISO_8859_1))).endsWith("with xz; unpack it first");
    assertThat(refusal(gzip(new byte[(64 << 20) + 1]))).contains("limit of 64 MiB");
  }

  @Test
  void everyTruncationIsRefusedAsOne() throws IOException {
    String text = fixture().strip();
    for (int length = "rdmamap-capture 1".length(); length < text.length(); length += 7) {
      String cut = text.substring(0, length);
      assertThat(refusal(cut.getBytes(UTF_8)))
          .contains("line " + cut.lines().count() + ": the capture is truncated");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          file /sys/../../etc/passwd "x"        | 3: the path "/sys/../../etc/passwd" could leave the root
          file /sys/\\u002e./x "x"              | 3: the path "/sys/../x" could leave the root
          file sys/x "x"                        | 3: the path "sys/x" must start with /
          file /sys//x "x"                      | 3: the path "/sys//x" has a part that is empty
          link /sys/x "../.."                   | 3: the link to "../.." leaves the root
          link /sys/x "/a/../.."                | 3: the link to "/a/../.." leaves the root
          link /sys/x "/";file /sys/x/y "1"     | 4: this path is beneath the file or link of line 3
          file /sys/x/y "1";link /sys/x "/"     | 4: line 3 already has this path
          file /a/{0..5} "1";file /a/3 "2"      | 4: line 3 already has this path
          file /a/{0..999999999} "1"            | 3: the capture holds more than the limit of 2000000
          file /a/{5..2} "1"                    | 3: the range 5..2 runs backwards
          file /a/{1..2}/b "1"                  | 3: braces in a path must be a final range
          file /a 1                             | 3: expected text in straight double quotes
          file /a "\\q"                         | 3: a backslash must be followed by
          file /a                               | 3: file takes a path and quoted text
          socket /a                             | 3: "socket" is not one of [file, link,
          [files]                               | 3: there is a second [files]
          [addresses];"ib0 10.0.0.1";"ib0 node" | 5: in [addresses], "node" is not an IP address
          [end];file /a "1"                     | 4: there is more after [end]
          [end];rdmamap-capture 1               | 4: there is more after [end]
          """)
  void badLineIsNamed(String lines, String cause) {
    String text = "rdmamap-capture 1\n[files]\n" + lines.replace(';', '\n') + "\n[end]\n";
    assertThat(refusal(text.getBytes(UTF_8))).contains("x.capture, line " + cause);
  }

  @Test
  void otherFilesAreRefused() throws IOException {
    assertThat(refusal("rdmamap-capture 2\nwho knows".getBytes(UTF_8)))
        .contains("line 1: the capture has version 2, and this rdmamap reads up to version 1");
    assertThat(refusal(new byte[0])).contains("the file is empty");
    assertThat(refusal("\033c{}".getBytes(UTF_8))).endsWith("starts with \"\\u001bc{}\"");
    assertThat(refusal("rdmamap-capture 1\n[files]\nnode /sys\n[end]".getBytes(UTF_8)))
        .contains("root");
    assertThat(load("rdmamap-capture 1\n[files]\n[end]".getBytes(UTF_8)).devices()).isEmpty();
    Path big = temp.resolve("big");
    try (RandomAccessFile file = new RandomAccessFile(big.toFile(), "rw")) {
      file.setLength((64 << 20) + 1);
    }
    assertThat(assertThrows(RdmaException.class, () -> FakeHost.load(big)))
        .hasMessageThat()
        .contains("limit of 64 MiB");
    assertThat(assertThrows(RdmaException.class, () -> FakeHost.load(temp.resolve("none"))))
        .hasMessageThat()
        .endsWith("no such file");
  }

  @Test
  void mutatedFileLoadsOrIsRefusedWithALine() throws IOException {
    Random random = new Random(3);
    String alphabet = "/.\"\\{}[] \n0u#";
    int refused = 0;
    for (int round = 0; round < 400; round++) {
      StringBuilder text = new StringBuilder(fixture());
      int at = random.nextInt(text.length());
      text.replace(
          at, at + random.nextInt(4), "" + alphabet.charAt(random.nextInt(alphabet.length())));
      try {
        load(text.toString().getBytes(UTF_8));
      } catch (RdmaException e) {
        assertThat(e).hasMessageThat().containsMatch(", line \\d+: ");
        refused++;
      }
    }
    assertThat(refused).isIn(Range.open(50, 400));
  }
}
