package io.rdmamap.internal.fs;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A JVM's first files are read as streams, and later tables through their open folder. */
class WaysOfReadingTest {
  private static final String GID = "0000:0000:0000:0000:0000:ffff:c000:0201\n";

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aDamagedTableOnDiskReadsTheSameEachWay(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path root = folder.resolve("root");
    Path gids = Files.createDirectories(root.resolve("sys/class/infiniband/a/ports/1/gids"));
    for (int slot = 5; slot < 255; slot++) {
      Files.writeString(gids.resolve("" + slot), "0000:0000:0000:0000:0000:0000:0000:0000\n");
    }
    Files.writeString(gids.resolve("255"), GID);
    Files.createSymbolicLink(gids.resolve("0"), Path.of("255"));
    Files.createSymbolicLink(gids.resolve("1"), Files.writeString(folder.resolve("outside"), GID));
    Files.createDirectory(gids.resolve("2"));
    assertThat(new ProcessBuilder("mkfifo", gids + "/3").start().waitFor()).isEqualTo(0);
    Files.writeString(gids.resolve("4"), "\uFEFF" + GID.strip() + "\r\n" + " ".repeat(300));

    for (int listing = 0; listing < 6; listing++) {
      Inventory inventory = RdmaHost.at(root).inventory();
      assertThat(inventory.ports().get(0).gids().stream().map(GidEntry::index))
          .containsExactly(0, 4, 255)
          .inOrder();
      assertThat(inventory.ports().get(0).gidTableRead()).isFalse();
      assertThat(inventory.problems().stream().map(Problem::message))
          .containsExactly(
              "read failed: dangling link to " + folder.resolve("outside"),
              "malformed: not a regular file",
              "malformed: not a regular file");
    }
  }
}
