package io.rdmamap.it.stress;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeDevice;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Files;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A device and its netdevs leave during each read in turn, and that costs only that device. */
class EveryRemovalTest {
  @ParameterizedTest
  @EnumSource(names = {"MLX5", "MLX5_ROCE", "RXE"})
  void theOtherDeviceIsWhole(DeviceProfile profile) throws InterruptedException {
    try (FakeHost fake =
        FakeHost.builder()
            .device(profile, "leaves", d -> d.gidSlots(4))
            .device(profile, "stays", d -> d.gidSlots(4))
            .build()) {
      FakeDevice leaves = fake.device("leaves");
      RdmaDevice stays = fake.host().inventory().device("stays").orElseThrow();
      Set<String> files = new TreeSet<>(fake.log().reads());
      int interrupted = 0;
      for (String file : files) {
        fake.hang(file);
        CompletableFuture<Inventory> reading =
            CompletableFuture.supplyAsync(fake.host()::inventory);
        while (fake.stuckReads().isEmpty() && !reading.isDone()) {
          Thread.sleep(1);
        }
        interrupted += fake.stuckReads().size();
        leaves.unplug();
        if (Files.exists(fake.root().resolve(file))) {
          fake.release(file);
        }
        assertWithMessage(file).that(reading.join().device("stays")).hasValue(stays);
        leaves.replug();
      }
      assertThat(interrupted).isEqualTo(files.size());
    }
  }
}
