package io.rdmamap.json;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import java.io.ByteArrayInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GidTableReadTest {
  private static final String GIDS = "sys/class/infiniband/a/ports/1/gids";

  private final FakeHost fake =
      FakeHost.builder().device(DeviceProfile.MLX5_ROCE, "a", d -> d.gidSlots(4)).build();

  @AfterEach
  void close() {
    fake.close();
  }

  private void assertEmpty(boolean read) {
    Inventory live = fake.host().inventory();
    byte[] capture = Capture.of(fake.host()).text().getBytes(UTF_8);
    RdmaHost replay = Capture.replay(new ByteArrayInputStream(capture), "test");
    for (Inventory inventory :
        new Inventory[] {
          live, replay.inventory(), RdmaJson.read(RdmaJson.write(live), Inventory.class)
        }) {
      RdmaPort port = getOnlyElement(inventory.ports());
      assertThat(port.isActive()).isTrue();
      assertThat(port.gids()).isEmpty();
      assertThat(port.gidTableRead()).isEqualTo(read);
    }
  }

  @Test
  void emptyTableWasRead() {
    fake.port("a", 1).clearGids();
    assertEmpty(true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/2"})
  void partialCopyWasNot(String missing) {
    fake.port("a", 1).clearGids();
    fake.remove(GIDS + missing);
    assertEmpty(false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/0", "/3"})
  void unreadableTableWasNot(String failing) {
    fake.port("a", 1).clearGids();
    fake.fail(GIDS + failing, Fault.IO_ERROR);
    assertEmpty(false);
  }

  @Test
  void olderJsonDoesNotSay() {
    String json = RdmaJson.write(fake.host().inventory());
    assertThat(RdmaJson.read(json, Inventory.class).ports().get(0).gidTableRead()).isTrue();
    String older = json.replaceFirst("\"gidTableRead\" ?: ?true,", "");
    assertThat(RdmaJson.read(older, Inventory.class).ports().get(0).gidTableRead()).isFalse();
  }
}
