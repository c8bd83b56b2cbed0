package io.rdmamap.ethtool;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Lists;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatisticsTest {
  private static final Statistics CLEAN =
      Statistics.of(
          List.of(new Statistic("rx_prio3_bytes", 42), new Statistic("rx_prio3_pause", 7)));

  private static Statistics read(byte[] bytes) {
    return Statistics.read(new ByteArrayInputStream(bytes), "paste");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NIC statistics:\n     rx_prio3_bytes: 42\n     rx_prio3_pause: 7\n",
        "rx_prio3_bytes: 42\n     rx_prio3_pause: 7",
        "rx_prio3_bytes:42\rrx_prio3_pause:7\r\u001a",
        "\trx_prio3_bytes:\t42\t\r\n\r\n\trx_prio3_pause :   7  \r\n",
        "\u00a0\u00a0rx_prio3_bytes:\u00a042\n\u00a0\u00a0rx_prio3_pause:\u00a07\n",
        "root@node:~# ethtool -S eth0 | grep prio3\nrx_prio3_bytes: 42\nrx_prio3_pause: 7\nroot@node:~# ",
        "$ sudo ethtool -S eth0 | grep -v : 0\nrx_prio3_bytes: 42\nrx_prio3_pause: 7\n",
        "my_host: ~ $ ethtool -S eth0\nrx_prio3_bytes: 42\nrx_prio3_pause: 7\n",
        "Last login: Fri Dec 25 06:10:46\n10:15\nrx_prio3_bytes: 42\nrx_prio3_pause: 7\n",
        "Note: taken under load\n# run: 2\n```\nrx_prio3_bytes: 42\nrx_prio3_pause: 7\n```\n",
        "12:     rx_prio3_bytes: 42\n--\n14-     rx_prio3_pause: 7\n",
        "12:rx_prio3_bytes: 42\n14:rx_prio3_pause: 7\n",
        "eth0.txt:     rx_prio3_bytes: 42\neth0.txt:14:     rx_prio3_pause: 7\n",
        "node01: NIC statistics:\nnode01:      rx_prio3_bytes: 42\nnode01:      rx_prio3_pause: 7",
        "> NIC statistics:\n>      rx_prio3_bytes: 42\n> >      rx_prio3_pause: 7\n",
        "     rx_\u001b[01;31m\u001b[Kprio3\u001b[m\u001b[K_bytes: 42\n     rx_prio3_pause: 7\n",
        "     rx_prio3_bytes: 42   <-- RoCE: 3 is ours\n     rx_prio3_pause: 7 # rising\n",
        "     rx_prio3_bytes: 42   # was: 40\n     rx_prio3_pause: 7\n",
        "rx_prio3_bytes:     42\nrx_prio3_pause:\t7 # was: 5\n",
      })
  void aPasteReadsAsTheCleanText(String paste) {
    assertThat(Statistics.parse(paste)).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkNamesTheEncoding(String charset) {
    String text = "\ufeffrx_prio3_bytes: 42\r\nrx_prio3_pause: 7\r\n";
    assertThat(read(text.getBytes(Charset.forName(charset)))).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "windows-1252"})
  void textWithNoMarkIsRecognised(String charset) {
    String text = "j\u00f6rg$ ethtool -S eth0\n" + CLEAN.toText().replace("     ", "\u00a0\u00a0");
    assertThat(read(text.getBytes(Charset.forName(charset)))).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[0]: rx_ucast_packets",
        "0: rcv_pkts",
        "0_1: xmit_pkts",
        "0 [XDP]: xmit_pkts",
        "Tx Queue#",
        "ucast pkts tx",
        "65-127 bytes",
        "port.rx_size_64"
      })
  void awkwardNamesSurvive(String name) {
    assertThat(Statistics.parse("     " + name + "   : 5\n" + name + ": 6").entries())
        .containsExactly(new Statistic(name, 5), new Statistic(name, 6))
        .inOrder();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-12-25T14:00:01Z %s",
        "Dec 25 14:00:0# node7 ethtool[4211]: %s",
        "[ 1234.50#] %s",
        "     #\t%s",
        "[pod/rdma-x7k/main] %s",
        "< %s",
        "+%s",
        "eth0 %s",
        "eth0: %s",
        "0: %s",
        "eth0.txt-#-%s",
        "rx_prio3_pause.log:%s",
        "#. %s",
        "- %s",
        "| %s",
      })
  void anyPrefixIsPassedOverWithOrWithoutTheIndentation(String form) {
    List<Statistic> entries =
        Lists.newArrayList(new Statistic("rx_bytes_phy", 9), new Statistic("port.link_xoff_rx", 1));
    entries.addAll(CLEAN.entries());
    for (String indent : List.of("     ", "")) {
      var text = new StringBuilder();
      for (int i = 0; i < entries.size(); i++) {
        text.append(form.replace("#", "" + i).replace("%s", indent + entries.get(i))).append('\n');
      }
      assertWithMessage("%s", text)
          .that(Statistics.parse(text.toString()))
          .isEqualTo(Statistics.of(entries));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\\t", "#011", "Dec 25 14:00:01 n1 probe: #011", "^I", "%09"})
  void aPrefixMayStickToTheName(String prefix) {
    var entries =
        List.of(
            new Statistic("rx_prio3_pause", 696),
            new Statistic("frames_rx_pause", 2),
            new Statistic("port.link_xoff_rx", 1));
    assertThat(Statistics.parse(String.join("\n", Lists.transform(entries, each -> prefix + each))))
        .isEqualTo(Statistics.of(entries));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "eth0.txt:     rx_prio3_bytes: 42\neth0.txt-     rx_prio3_pause: 7\n",
        "$ grep -A2 'rx_prio3_bytes:' S\nS:rx_prio3_bytes: 42\nS-rx_prio3_pause: 7\n",
        "     rx\\_prio3\\_bytes: 42\nrx\\_prio3\\_pause: 7\n",
        "- `rx_prio3_bytes: 42`\n- **rx_prio3_pause**: 7\n",
        "| name | value |\n|---|---|\n| rx_prio3_bytes | 42 |\n| `rx_prio3_pause` | 7 |\n",
        "{\n  \"rx_prio3_bytes\": 42,\n  \"rx_prio3_pause\": 7\n}\n",
        "$ ethtool -S eth0 | grep bytes\nrx_prio3_bytes: 42\n$ ethtool -S eth0 | grep pause\nrx_prio3_pause: 7",
        "Is rx_prio3_pause high?\nrx_prio3_bytes: 42\nand then there is this one\nrx_prio3_pause: 7",
      })
  void aDressedPasteReadsAsTheCleanText(String paste) {
    assertThat(Statistics.parse(paste)).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tx_prio3_pause 26",
        "# tx_prio3_pause: 26",
        "| tx_prio3_pause | 26 | 27 |",
        "eth0 tx_prio3_pause: 1,234",
        "eth0.tx_prio3_pause: 26",
        "eth0_tx_prio3_pause: 26",
        "node_ethtool_tx_prio3_pause{device=\"eth0\"} 26",
        "{\"log\":\"     tx_prio3_pause: 26\\n\",\"stream\":\"stdout\"}",
        "     tx_prio3_pause: 26   |   tx_prio3_pause: 27",
      })
  void aLanesLineThatIsNotUsedIsAProblem(String line) {
    var problems = Statistics.parse(CLEAN.toText() + line).problems();
    assertThat(problems).hasSize(1);
    assertThat(problems.get(0).message()).matches("line 4: .*tx_prio3_pause.* was not used.*");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NIC statistics:\n%s\nNIC statistics:\n%s",
        "eth0:\n%s\n\neth1:\n%s",
        "### storage\n```\n%s\n```\n### uplink\n```\n%s\n```",
        "==> eth0.txt <==\n%s\n==> eth1.txt <==\n%s",
        "$ ethtool -S eth0 | grep prio\n%s\n$ ethtool -S eth1 | grep prio\n%s",
        "eth0.txt:%s\neth1.txt:%s",
        "14:00:01 node01: %s\n14:00:01 node02: %s",
        "gpu-01: %s\ngpu-02: %s",
        "gpu-01-%s\ngpu-02:%s",
        "[pod/worker-0/c] %s\n[pod/worker-1/c] %s",
        "10.0.0.1: %s\n10.0.0.2: %s",
        "fd00::1: %s\nfd00::2: %s",
        "0000:17:00.0 %s\n0000:17:00.1 %s",
        "port 1: %s\nport 2: %s",
        "== node-1 ==\n%s\n== node-2 ==\n%s",
        "### Port 1\n%s\n### Port 2\n%s",
        "0000:3b:00.0\n%s\n0000:3b:00.1\n%s",
        "Here is what eth0 has to say\n%s\nand here is what eth1 has\n%s",
        "This is what the storage side shows:\n%s\nThis is what the uplink shows:\n%s",
        "Counters of the first node in the rack\n%s\nCounters of the second node in the rack\n%s",
        "root@n1:~# ethtool -S eth0\n%s\nroot@n2:~# ethtool -S eth0\n%s",
        "[me@alpha ~]$ ethtool -S eth0\n%s\n[me@beta ~]$ ethtool -S eth0\n%s",
        "$ ssh alpha ethtool -S eth0\n%s\n$ ssh beta ethtool -S eth0\n%s",
        "# node-1\n$ ethtool -S eth0\n%s\n# node-2\n$ ethtool -S eth0\n%s",
      })
  void twoInterfacesInOneTextAreRefused(String form) {
    String text = String.format(form, "     rx_prio3_bytes: 42", "     rx_prio3_pause: 7");
    var e = assertThrows(RdmaException.class, () -> Statistics.parse(text));
    assertThat(e.kind()).isEqualTo(Problem.Kind.FAILED);
    assertThat(e).hasMessageThat().containsMatch("two interfaces or runs \\(line \\d");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NIC statistics:\n%s\nNIC statistics:\n%s",
        "$ ethtool -S eth0\n%s\n$ ethtool -S eth1\n%s"
      })
  void aSecondInterfaceIsRefusedThoughItHasNoLanes(String form) {
    String text = String.format(form, "     rx_prio3_bytes: 42", "     rx_packets: 7");
    assertThat(assertThrows(RdmaException.class, () -> Statistics.parse(text)).kind())
        .isEqualTo(Problem.Kind.FAILED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-12-25T14:59:59.9Z gpu-01: %s\n2026-12-25T15:00:00.1Z gpu-01: %s",
        "Dec 25 23:59:59 gpu-01 sh[41]: %s\nDec 26 00:00:00 gpu-01 sh[42]: %s",
        "25-Dec-2026 14:00:01 %s\n25-Dec-2026 14:00:02 %s",
        "gpu-01-14:00:01 %s\ngpu-01-15:00:02 %s",
        "[14:00:01.5] 10.0.0.1: %s\n[14:00:02.5] 10.0.0.1: %s",
        "gpu-01:%s\ngpu-01-%s",
        "gpu-01:12:%s\ngpu-01-13-%s",
        "gpu-01-12-%s\ngpu-01-13-%s",
        "### Port 1\n%s\n### Port 1\n%s",
        "eth0 at 14:00:01\n%s\neth0 at 14:00:02\n%s",
        "ethtool -S eth0\n%s\nroot@n1:~# ethtool -S eth0\n%s",
        "me@n1:~$ ethtool -S eth0 | grep prio3_b\n%s\nroot@n1:/tmp/run2# ethtool -S eth0 | grep prio3_p\n%s",
        "$ ethtool -S eth0\n%s\nAnd a bit further down in the output:\n%s",
      })
  void oneInterfaceInTwoPartsIsNoProblem(String form) {
    assertThat(
            Statistics.parse(
                String.format(form, "     rx_prio3_bytes: 42", "     rx_prio3_pause: 7")))
        .isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"vport_rx_pause", "xrx_prio3_pause", "rx_prio3_buf_discard"})
  void aNameThatOnlyResemblesALanesIsNoProblem(String name) {
    assertThat(Statistics.parse(CLEAN.toText() + "     " + name + ": 1").problems()).isEmpty();
    assertThat(Statistics.parse("eth0.txt:     " + name + ": 1").entries())
        .containsExactly(new Statistic(name, 1));
  }

  @Test
  void valuesAreUnsigned() {
    var statistics = Statistics.parse("a: 18446744073709551615\nb: 9223372036854775808\na: 1");
    assertThat(statistics.first("a")).isEqualTo(Reading.of(-1L));
    assertThat(statistics.first("b")).isEqualTo(Reading.of(Long.MIN_VALUE));
    assertThat(statistics.first("c").isAvailable()).isFalse();
    assertThat(statistics.toText()).contains("a: 18446744073709551615\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"18446744073709551616", "-1", "N/A", "1,234", "1.2E+11", "0x10", ""})
  void aBadValueCostsOneStatistic(String value) {
    var statistics = Statistics.parse(CLEAN.toText() + "     tx_prio3_bytes: " + value + "\n");
    assertThat(statistics.entries()).isEqualTo(CLEAN.entries());
    assertThat(statistics.problems()).hasSize(1);
    assertThat(statistics.problems().get(0).message())
        .startsWith("line 4: \"tx_prio3_bytes\" has the value \"" + value + "\"");
  }

  @Test
  void problemsAreBounded() {
    var statistics = Statistics.parse(CLEAN.toText() + "a_b: x\n".repeat(1000));
    assertThat(statistics.problems()).hasSize(21);
    assertThat(statistics.problems().get(20).message()).startsWith("980 more");
  }

  @Test
  void textWithNoStatisticsIsRefusedWithTheCause() {
    assertRefused(" \r\n", "it is empty");
    assertRefused("NIC statistics:\n", "ends with \"NIC statistics:\"");
    assertRefused("$ ethtool -S lo\nno stats available\n", "no stats available");
    assertRefused("Cannot get stats strings information: No such device\n", "No such device");
    assertRefused("rx_bytes: lots\n", "line 1: \"rx_bytes\" has the value \"lots\"");
    assertRefused("PK\3\4\0", "unpack it");
    assertRefused("\u007fELF\2\1\1\0\0\0\0", "binary");
    assertRefused("\u001b]0;title\u0007", "\"\\x1b]0;title\\x07\"");
    assertRefused("x".repeat(100_000), "x...\"");
  }

  private static void assertRefused(String text, String cause) {
    var e = assertThrows(RdmaException.class, () -> read(text.getBytes(ISO_8859_1)));
    assertThat(e.kind()).isEqualTo(Problem.Kind.UNSUPPORTED);
    assertThat(e).hasMessageThat().startsWith("paste ");
    assertThat(e).hasMessageThat().contains(cause);
  }

  @Test
  void theSizeLimitIsExact() {
    String full = CLEAN.toText() + " ".repeat((16 << 20) - CLEAN.toText().length());
    assertThat(read(full.getBytes(UTF_8))).isEqualTo(CLEAN);
    var e = assertThrows(RdmaException.class, () -> Statistics.parse(full + " "));
    assertThat(e.kind()).isEqualTo(Problem.Kind.MALFORMED);
  }

  @Test
  void anEndlessStreamIsRefused() {
    var endless =
        new InputStream() {
          @Override
          public int read() {
            return 'y';
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            return length;
          }
        };
    var e = assertThrows(RdmaException.class, () -> Statistics.read(endless, "yes"));
    assertThat(e).hasMessageThat().contains("yes is over the limit of 16 MiB");
  }

  @Test
  void anUnreadableFileIsNamed(@TempDir Path folder) {
    assertThat(assertThrows(RdmaException.class, () -> Statistics.read(folder.resolve("gone"))))
        .hasMessageThat()
        .endsWith("gone: no such file");
    assertThat(assertThrows(RdmaException.class, () -> Statistics.read(folder)))
        .hasMessageThat()
        .startsWith("cannot read " + folder);
  }
}
