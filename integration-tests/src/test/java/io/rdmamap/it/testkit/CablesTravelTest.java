package io.rdmamap.it.testkit;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Iterables;
import io.rdmamap.RdmaHost;
import io.rdmamap.cable.BitErrors;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Cables;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.netlink.cable.CableReader;
import io.rdmamap.support.ModuleImage;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.cable.FakeCables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cables in captures and in JSON. */
class CablesTravelTest {
  private final FakeHost fake = FakeHost.of(HostPreset.GPU_NODE);
  @TempDir Path folder;

  @BeforeEach
  void makeTrouble() {
    FakeCables cables = FakeCables.on(fake).pcieErrors("mlx5_1", 3).firmwareError("mlx5_2", false);
    cables.cable("eth0").module(ModuleImage.osfp().raw()).loseBlocks(4);
    cables.cable("eth1").downReason("cable issue (50% + more)").failModule(Problem.Kind.DENIED);
    fake.netdev("eth1").carrier(false);
  }

  @AfterEach
  void close() {
    fake.close();
  }

  private static List<Cable> cablesOf(RdmaHost host) {
    return CableReader.of(host).read().cables();
  }

  @Test
  void aCaptureReplaysItsCables() {
    Path file = folder.resolve("capture");
    Capture.of(fake.host()).writeTo(file);
    assertThat(cablesOf(Capture.replay(file))).isEqualTo(cablesOf(fake.host()));
    try (FakeHost loaded = FakeHost.load(file)) {
      assertThat(cablesOf(loaded.host())).isEqualTo(cablesOf(fake.host()));
    }
  }

  @Test
  void aMaskedCaptureHasNoSerialEvenFromADriverThatRepeatsPageZero() throws IOException {
    byte[] repeating = ModuleImage.osfp().raw();
    for (int at = 256; at < repeating.length; at += 128) {
      System.arraycopy(repeating, 128, repeating, at, 128);
    }
    FakeCables.on(fake).cable("eth1").module(repeating);
    Path file = folder.resolve("capture.txt");
    Capture.builder(fake.host()).masked().take().writeTo(file);
    String text = Files.readString(file);
    assertThat(text).contains(HexFormat.of().formatHex("AO-1234".getBytes(UTF_8)));
    assertThat(text).doesNotContain(HexFormat.of().formatHex("SN098".getBytes(UTF_8)));
    assertThat(
            cablesOf(Capture.replay(file)).stream()
                .flatMap(cable -> cable.module().stream())
                .map(Transceiver::serialNumber))
        .containsExactly("MASKED1", "MASKED1");
    assertThat(cablesOf(Capture.replay(file)).subList(0, 8))
        .isEqualTo(cablesOf(fake.host()).subList(0, 8));
  }

  @Test
  void anOlderCaptureSaysThatItHasNone() throws IOException {
    Path file = folder.resolve("capture.txt");
    Capture.of(fake.host()).writeTo(file);
    Files.writeString(file, Files.readString(file).replace("cables", "unknown"));
    Cable cable = Iterables.getLast(cablesOf(Capture.replay(file)));
    assertThat(cable.absent()).containsEntry("fec", "the capture does not have this");
  }

  @Test
  void jsonComesBackEqualAndGivesRatios() {
    Cables before = CableReader.of(fake.host()).read();
    Cables shipped = RdmaJson.read(RdmaJson.write(before), Cables.class);
    assertThat(shipped).isEqualTo(before);
    Cables after = CableReader.of(fake.advance(Duration.ofSeconds(9)).host()).read();
    Cable cable = after.of(new PortId("mlx5_bond_0", 1)).get(0);
    BitErrors errors = after.since(shipped, cable).orElseThrow();
    assertThat(errors.rawRatio().orElseThrow()).isWithin(1e-11).of(5e-10);
    assertThat(RdmaJson.read(RdmaJson.write(errors), BitErrors.class)).isEqualTo(errors);

    String otherBoot = RdmaJson.write(before).replaceFirst("\"boot\" ?: ?\"", "$0x");
    assertThrows(
        IllegalArgumentException.class,
        () -> after.since(RdmaJson.read(otherBoot, Cables.class), cable));
  }
}
