package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.fabric.FakeFabric;
import io.rdmamap.testkit.fabric.FakeNode;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class AskTheFabricTest {
  @Test
  void sumsWhatItReachesAndNamesTheRest() {
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      FakeFabric fabric = FakeFabric.on(fake);
      FakeNode peer = fabric.addAdapter("node07 mlx5_0", 2);
      peer.port(1).connect(fabric.node("leaf1").port(5)).setCounter("port_xmit_data", 25);

      var out = new ByteArrayOutputStream();
      AskTheFabric.print(fake.host(), peer.guid(), new PrintStream(out, true, UTF_8));

      assertThat(out.toString(UTF_8)).isEqualTo("100 bytes, without [" + peer.guid() + "/2]\n");
    }
  }
}
