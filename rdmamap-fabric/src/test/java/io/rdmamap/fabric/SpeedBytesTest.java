package io.rdmamap.fabric;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.device.PortId;
import io.rdmamap.support.fabric.SmallFabric;
import io.rdmamap.support.fabric.Tap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PortInfo's speeds in literal bytes, so that the library and the testkit cannot err together. */
class SpeedBytesTest {
  @AutoClose private final SmallFabric small = new SmallFabric();
  private final Tap tap = new Tap();

  @AutoClose
  private final Fabric fabric = Fabric.open(SmallFabric.through(small.fake.host(), tap::on));

  private void onEachPortRecord(Consumer<ByteBuffer> action) {
    tap.meddle =
        real -> {
          ByteBuffer mad = real.mad();
          for (int at = 56; mad.getChar(16) == 0x12 && at < mad.limit(); at += 72) {
            action.accept(mad.slice(at, 72));
          }
          return List.of(real);
        };
  }

  @ParameterizedTest
  @CsvSource({
    "0x29, 0x8f, 0x1800, 800 Gb/sec (4X XDR), 800 Gb/sec (4X XDR), false",
    "0x29, 0x0f, 0x1800, 800 Gb/sec (4X XDR), 800 Gb/sec (4X XDR), false",
    "0x09, 0x8f, 0x1800, 400 Gb/sec (4X NDR), 800 Gb/sec (4X XDR), true",
    "0x00, 0x8f, 0x1800, 400 Gb/sec (4X NDR), 400 Gb/sec (4X NDR), false",
    "0x00, 0x4f, 0x0000, 200 Gb/sec (4X HDR), 400 Gb/sec (4X NDR), true",
    // Without the capability, byte 56 is reserved.
    "0x29, 0x8f, 0x0400, 400 Gb/sec (4X NDR), 400 Gb/sec (4X NDR), false",
    // A speed that has no name yet is not taken for an older one.
    "0x5b, 0x8f, 0x1800, , 800 Gb/sec (4X XDR), false",
  })
  void theLibraryReads(int byte56, int byte62, int mask2, String rate, String best, boolean slow) {
    onEachPortRecord(
        record -> {
          boolean holdsMasks = record.getChar(0) != 1 || record.get(2) == 0;
          record.put(4 + 56, (byte) byte56).put(4 + 62, (byte) byte62);
          record.putInt(4 + 20, holdsMasks ? 0xc000 : 0);
          record.putShort(4 + 60, (short) (holdsMasks ? mask2 : 0));
        });

    FabricLink link = fabric.localLinks().value().get(PortId.parse("mlx5_0/1"));

    assertThat(link.rate().map(Object::toString).orElse(null)).isEqualTo(rate);
    assertThat(link.bestRate().get().toString()).isEqualTo(best);
    assertThat(link.isSlow()).isEqualTo(slow);
    assertThat(fabric.graph().links()).contains(link);
  }

  @ParameterizedTest
  @CsvSource({"800 Gb/sec (4X XDR), 0x29", "400 Gb/sec (4X NDR), 0x09"})
  void theTestkitWrites(String rate, int byte56) {
    small.left.port(3).supports("800 Gb/sec (4X XDR)").runAt(rate);
    List<Integer> bytes = new ArrayList<>();
    onEachPortRecord(
        record -> {
          if (record.getChar(0) == 1 && record.get(2) == 3 && record.get(4 + 56) != 0) {
            bytes.addAll(List.of(record.get(4 + 56) & 0xff, record.get(4 + 62) & 0xff));
          }
        });

    fabric.graph();

    assertThat(bytes).containsExactly(byte56, 0x8f).inOrder();
  }
}
