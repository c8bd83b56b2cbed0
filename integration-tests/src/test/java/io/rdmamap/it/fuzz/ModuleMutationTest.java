package io.rdmamap.it.fuzz;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A short, seeded run of what {@code bin/fuzz module} does at length. */
class ModuleMutationTest {
  @Test
  void damagedDumpsAreDecodedOrRefused() {
    ModuleTarget target = new ModuleTarget();
    Random random = new Random(1);
    for (byte[] seed : target.seeds()) {
      for (int run = 0; run < 150; run++) {
        byte[] input =
            Arrays.copyOf(seed, run % 3 == 0 ? 1 + random.nextInt(seed.length) : seed.length);
        for (int changes = random.nextInt(30); changes > 0; changes--) {
          input[random.nextInt(input.length)] = (byte) random.nextInt();
        }
        target.check(input);
      }
    }
  }
}
