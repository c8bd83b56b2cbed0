package io.rdmamap.internal.cable;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.support.ModuleImage.at;
import static io.rdmamap.support.ModuleImage.osfp;
import static io.rdmamap.support.ModuleImage.qsfp28;
import static io.rdmamap.support.ModuleImage.sfp;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Range;
import com.google.common.primitives.Bytes;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.device.RdmaException;
import io.rdmamap.support.ModuleImage;
import io.rdmamap.support.Shared;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class ModuleDecoderTest {
  private static Transceiver decode(byte[] dump) {
    return ModuleDump.read(new ByteArrayInputStream(dump), "the dump");
  }

  private static Transceiver decode(ModuleImage image) {
    return decode(image.raw());
  }

  private static Transceiver decode(String text) {
    return decode(text.getBytes(UTF_8));
  }

  private static String refusal(byte[] dump) {
    return assertThrows(RdmaException.class, () -> decode(dump)).getMessage();
  }

  private static String refusal(String text) {
    return refusal(text.getBytes(UTF_8));
  }

  private static List<Double> rx(Transceiver module) {
    return module.lanes().stream().map(lane -> lane.rxMilliwatts().orElseThrow()).toList();
  }

  private static Transceiver.Limits limits(double... all) {
    OptionalDouble[] each =
        Arrays.stream(all).mapToObj(OptionalDouble::of).toArray(OptionalDouble[]::new);
    return new Transceiver.Limits(each[0], each[1], each[2], each[3]);
  }

  private static Transceiver published(String name) throws IOException {
    return decode(Files.readAllBytes(Shared.path("captures/modules/" + name)));
  }

  @Test
  void sff8636() {
    Transceiver module = decode(qsfp28());
    assertThat(List.of(module.vendor(), module.partNumber(), module.serialNumber(), module.form()))
        .containsExactly("ACME OPTICS", "AO-1234", "SN0987654321XYZW", "QSFP28")
        .inOrder();
    assertThat(module.celsius()).hasValue(41.5);
    assertThat(rx(module)).containsExactly(0.5, 0.6, 0.7, 0.8).inOrder();
    assertThat(module.lanes().get(3).txMilliwatts()).hasValue(0.93);
    assertThat(module.lanes().get(3).biasMilliamps()).hasValue(6.6);
    assertThat(module.celsiusLimits()).isEqualTo(limits(-5, 0, 70, 75));
    assertThat(module.rxLimits()).isEqualTo(limits(0.05, 0.1, 2, 3));
    assertThat(module.laneBitsPerSecond()).hasValue(25_750_000_000L);
    assertThat(module.notes()).isEmpty();
  }

  @Test
  void cmisScalesItsBiasAndHasUnusedLanes() {
    Transceiver module = decode(osfp());
    assertThat(module.celsius()).hasValue(62);
    assertThat(rx(module))
        .containsExactly(2.295, 2.134, 2.107, 1.841, 0.0, 0.0, 0.0, 0.0)
        .inOrder();
    assertThat(module.lanes().get(0).biasMilliamps()).hasValue(80);
    assertThat(module.biasLimits()).isEqualTo(limits(20, 24, 112, 120));
    assertThat(module.lanes().stream().filter(Transceiver.Lane::enabled)).hasSize(4);
    assertThat(decode(osfp().bytes(at(0x10, 130), 0x02)).lanes().get(1).enabled()).isFalse();
    assertThat(decode(osfp().bytes(212, 0x10)).copper()).isFalse(); // a tunable laser
  }

  @Test
  void sff8472WithAndWithoutItsOwnCalibration() {
    Transceiver module = decode(sfp());
    assertThat(module.celsius()).hasValue(-3.5);
    assertThat(rx(module)).containsExactly(0.4);
    assertThat(module.txLimits()).isEqualTo(limits(0.09, 0.14, 1.6, 2));

    Transceiver external = decode(ModuleImage.calibratedSfp());
    assertThat(rx(external)).containsExactly(0.21);
    assertThat(external.rxLimits().lowAlarm()).hasValue(0.025);
    assertThat(external.lanes().get(0).biasMilliamps()).hasValue(13);
    assertThat(external.celsius()).hasValue(-3.5);
    assertThat(decode(sfp().bytes(92, 0)).notes()).containsExactly("the module measures no light");
  }

  @Test
  void whatIsNotMeasuredIsNeverZero() {
    Transceiver copper =
        decode(qsfp28().bytes(2, 0x04).bytes(147, 0xa0).bytes(220, 0).fill(22, 58, 0));
    assertThat(copper.copper()).isTrue();
    assertThat(copper.lanes()).isEmpty();
    assertThat(copper.celsius()).isEmpty();
    assertThat(copper.celsiusLimits().high()).isEmpty();
    assertThat(copper.notes()).isEmpty();
    assertThat(decode(qsfp28().bytes(220, 0x38).fill(50, 58, 0)).lanes().get(0).txMilliwatts())
        .isEmpty();
    assertThat(decode(qsfp28().bytes(2, 0x01)).celsius()).isEmpty();
    Transceiver noLimits = decode(qsfp28().fill(512, 640, 0));
    assertThat(noLimits.rxLimits().marginDb(0.5)).isEmpty();
    assertThat(noLimits.celsiusLimits().margin(41)).isEmpty();
  }

  @Test
  void aDriverThatRepeatsPageZeroGivesNoLimits() {
    byte[] raw = qsfp28().raw();
    System.arraycopy(raw, 128, raw, 512, 128);
    Transceiver module = decode(raw);
    assertThat(module.celsiusLimits().high()).isEmpty();
    assertThat(module.notes()).containsExactly("page 0x03 only repeats page 0");
    assertThat(rx(module)).hasSize(4);
  }

  @Test
  void aLiveReadSkipsTheFlagsAndLosesNothing() {
    Map<ModuleImage, List<Range<Integer>>> latched =
        Map.of(
            qsfp28(), List.of(Range.closed(3, 21)),
            osfp(), List.of(Range.closed(8, 13), Range.closed(at(0x11, 134), at(0x11, 153))),
            sfp(), List.of(Range.closed(256 + 112, 256 + 117)));
    latched.forEach(
        (image, flags) -> {
          ModuleMemory memory =
              ModuleMemory.fetch(
                  (address, page, offset, length) -> {
                    int from = address == 0x51 ? 256 + offset : at(page, offset);
                    assertThat(offset / 128).isEqualTo((offset + length - 1) / 128);
                    assertThat(
                            flags.stream()
                                .filter(Range.closed(from, from + length - 1)::isConnected))
                        .isEmpty();
                    return Arrays.copyOfRange(image.raw(), from, from + length);
                  });
          assertThat(ModuleDecoder.decode(memory)).isEqualTo(decode(image));
        });
  }

  @Test
  void hexAsPeoplePasteIt() {
    String hex = qsfp28().hex();
    Transceiver expected = decode(qsfp28());
    for (String pasted :
        List.of(
            hex,
            "\ufeff" + hex.replace("\n", "\r\n"),
            "See page 2 of the ticket:\n```\n[root@n1 ~]# ethtool -m eth0 hex on\n"
                + hex
                + "ad@n1:~$ \n```",
            hex.replaceAll("(?m)^", "> n1: "),
            hex.toUpperCase(Locale.ROOT).replace("\t\t", "\u00a0"),
            hex.replace('\n', ' '),
            hex + hex)) {
      assertWithMessage(pasted).that(decode(pasted)).isEqualTo(expected);
    }
    assertThat(decode(hex.getBytes(UTF_16))).isEqualTo(expected);
  }

  @Test
  void pagesThatWereDumpedOneByOne() {
    StringBuilder session = new StringBuilder("# ethtool -m eth0 hex on\n" + osfp().hex(0, 256, 0));
    for (String page : List.of("1", "2", "16", "0x11")) {
      int from = at(Integer.decode(page), 128);
      session.append("# ethtool -m eth0 hex on page " + page + " offset 128 length 128\n");
      session.append(osfp().hex(from, from + 128, 128));
    }
    assertThat(decode(session.toString())).isEqualTo(decode(osfp()));
    assertThat(refusal(session.toString().replaceAll("#.*", ""))).contains("names each page");
  }

  @Test
  void aDumpThatIsCutShortKeepsWhatItHas() {
    Transceiver cut = decode(Arrays.copyOf(qsfp28().raw(), 300));
    assertThat(rx(cut)).hasSize(4);
    assertThat(decode(Bytes.concat(qsfp28().raw(), new byte[] {'\n'}))).isEqualTo(decode(qsfp28()));
    assertThat(cut.notes().get(0)).contains("truncated");
    assertThat(decode(qsfp28().hex(0, 272, 0)).notes().get(0)).contains("truncated");
    assertThat(decode(Arrays.copyOf(osfp().raw(), 256)).notes())
        .contains("page 0x11, with the light, is missing");
  }

  @Test
  void proseChoosesNoPageAndPagesOfUnknownOrMixedOriginAreRefused() {
    ModuleImage image = qsfp28();
    assertThat(decode("ethtool -m output, from page 2 of the ticket:\n" + image.hex()))
        .isEqualTo(decode(image));
    assertThat(decode(("$ sudo ethtool -m eth2 hex on\n" + image.hex()).replaceAll("\\s+", " ")))
        .isEqualTo(decode(image));
    assertThat(refusal(image.hex(0, 128, 0) + image.hex(512, 640, 128))).contains("are not page 0");
    assertThat(
            refusal(
                "ethtool -m eth2 hex on\n"
                    + image.hex(0, 256, 0)
                    + "ethtool -m eth3 hex on page 3\n"
                    + image.hex(512, 640, 128)))
        .contains("dumps of eth2 and eth3");
  }

  /** The ice driver takes a bit of a low alarm of -10 C for the sign of a module without pages. */
  @Test
  void limitsSurviveADriverThatStopsAfterEightBytes() {
    ModuleImage cold = qsfp28().bytes(514, 0xf6);
    byte[] raw = cold.raw();
    ModuleMemory fetched =
        ModuleMemory.fetch(
            (address, page, offset, length) -> {
              int from = page * 128 + offset;
              int given = page > 0 && (raw[from + 2] & 4) != 0 ? Math.min(8, length) : length;
              return Arrays.copyOf(Arrays.copyOfRange(raw, from, from + given), length);
            });

    assertThat(ModuleDecoder.decode(fetched)).isEqualTo(decode(cold));
  }

  @Test
  void refusalsNameTheCause() {
    String hex = qsfp28().hex();
    assertThat(refusal("")).contains("empty");
    assertThat(refusal(Arrays.copyOf(qsfp28().raw(), 128)))
        .contains("too short: it stops at byte 128");
    assertThat(refusal(qsfp28().bytes(0, 0x7e).raw())).contains("0x7e");
    assertThat(refusal(new byte[640])).contains("cage is empty");
    assertThat(refusal("\r\n\tIdentifier : 0x11 (QSFP28)\r\n")).contains("hex on");
    assertThat(refusal(hex.replace(" 29 80", " 29"))).contains("line 4 has a byte that is missing");
    assertThat(refusal(hex.replaceFirst("0x0020.*\n", ""))).contains("a row is missing");
    assertThat(refusal(new byte[2 << 20])).contains("over 1 MiB");
    String latin = new String(qsfp28().bytes(20, '\n').raw(), ISO_8859_1);
    assertThat(refusal(latin.replace("\n", "\r\n").getBytes(ISO_8859_1))).contains("terminal");
    assertThat(refusal(latin)).contains("terminal");
  }

  @Test
  void publishedModules() throws IOException {
    Transceiver lit = published("oom-qsfp.bin");
    assertThat(lit.celsius().orElseThrow()).isWithin(0.005).of(43.36);
    assertThat(rx(lit).get(0)).isEqualTo(0.8153);
    assertThat(lit.celsiusLimits()).isEqualTo(limits(-5, 0, 70, 75));

    Transceiver dark = published("oom-qsfp28.bin");
    assertThat(rx(dark)).containsExactly(0.0001, 0.0001, 0.0001, 0.0001);
    assertThat(dark.lanes().stream().filter(dark::isDark)).hasSize(4);
  }

  @Test
  void publishedModuleAgainstItsPublishersDecoding() throws IOException {
    Transceiver module = published("go-sff-TR-FC85S-N00.bin");
    String theirs =
        Files.readString(Shared.path("captures/modules/go-sff-TR-FC85S-N00.str"))
            .replaceAll(" +", " ");
    for (Transceiver.Lane lane : module.lanes()) {
      assertThat(theirs)
          .contains(
              String.format(
                  Locale.ROOT,
                  "Rx%d Power: %.4f mW",
                  lane.lane(),
                  lane.rxMilliwatts().orElseThrow()));
      assertThat(theirs)
          .contains(
              String.format(
                  Locale.ROOT,
                  "Tx%d Power: %.4f mW",
                  lane.lane(),
                  lane.txMilliwatts().orElseThrow()));
      assertThat(theirs)
          .contains(
              String.format(
                  Locale.ROOT,
                  "Tx%d Bias: %.3f mA",
                  lane.lane(),
                  lane.biasMilliamps().orElseThrow()));
    }
    assertThat(module.lanes()).hasSize(4);
    assertThat(theirs)
        .contains(String.format(Locale.ROOT, "[22-23] : %.3f ", module.celsius().orElseThrow()));
    assertThat(theirs)
        .contains(String.format(Locale.ROOT, "[26-27] : %.4f V", module.volts().orElseThrow()));
    assertThat(theirs).contains("[148-163] : " + module.vendor() + "\n");
    assertThat(theirs).contains("[168-183] : " + module.partNumber() + "\n");
    assertThat(theirs).contains("[196-211] : " + module.serialNumber() + "\n");
    assertThat(module.rxLimits().low()).isEmpty();
  }
}
