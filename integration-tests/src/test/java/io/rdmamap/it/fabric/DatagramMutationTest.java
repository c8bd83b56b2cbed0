package io.rdmamap.it.fabric;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A seeded taste of what {@code bin/fuzz fabric} does at length. */
@Tag("slow")
class DatagramMutationTest {
  @Test
  void damagedRepliesGiveASoundGraphOrARefusal() {
    DatagramTarget target = new DatagramTarget();
    Random random = new Random(15);
    for (int round = 0; round < 1500; round++) {
      byte[] input = new byte[17 + 5 * (1 + random.nextInt(8))];
      random.nextBytes(input);
      if (random.nextBoolean()) {
        System.arraycopy(target.seeds().get(0), 1, input, 1, 16);
      }
      for (int at = 17; at < input.length; at += 5) {
        input[at] = (byte) random.nextInt(random.nextBoolean() ? 4 : 40);
        input[at + 4] = (byte) random.nextInt(random.nextBoolean() ? 4 : 256);
      }
      assertDoesNotThrow(() -> target.check(input), () -> HexFormat.of().formatHex(input));
    }
  }
}
