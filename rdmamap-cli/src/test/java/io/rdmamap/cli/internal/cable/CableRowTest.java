package io.rdmamap.cli.internal.cable;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.cable.Cables;
import io.rdmamap.cli.internal.output.Destination;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.netlink.cable.CableReader;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CableRowTest {
  @Test
  void aLinkThatFlappedComesFirstAndIsNamedSo() {
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      Cables before = CableReader.of(fake.host()).read();
      fake.port("mlx5_1", 1).flap();
      Cables after = CableReader.of(fake.advance(Duration.ofSeconds(10)).host()).read();
      List<CableRow> rows =
          CableRow.worstFirst(after, Optional.of(before), List.of(), port -> true);
      StringWriter text = new StringWriter();
      PrintWriter out = new PrintWriter(text);
      CablesText.print(rows, List.of(), true, false, new Output(out, out, Destination.FILE));

      assertThat(text.toString()).containsMatch("(?s)mlx5_1/1 +eth1 +flapped.*mlx5_0/1 +eth0 +up");
    }
  }
}
