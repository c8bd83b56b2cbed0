package io.rdmamap.it.captures;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.base.Ticker;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterChange;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortDelta;
import io.rdmamap.counter.Sampler;
import io.rdmamap.support.Shared;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rates from the two adapters whose publisher read them twice under real traffic. */
class SecondSampleTest {
  @TempDir Path root;
  private long nanos;

  @ParameterizedTest
  @CsvSource({"mlx5-cx7-roce, 19.848, INCREASE", "mlx5-cx8-xdr, 16.505, SATURATED"})
  void givesTheRightRates(String tree, double seconds, Change.Kind xmitWait) throws IOException {
    Ticker ticker =
        new Ticker() {
          @Override
          public long read() {
            return nanos;
          }
        };
    RdmaHost host = RdmaHost.builder().root(Trees.unpack(tree, root)).ticker(ticker).build();
    double linkRate = Double.parseDouble(FileFacts.of(root).asMap().get("mlx5_0/1/bitsPerSecond"));

    try (Sampler sampler = host.sampler()) {
      CounterSnapshot first = sampler.sample();
      Map<String, Long> rises = applySecondSample(tree);
      nanos += Math.round(seconds * 1e9);

      for (CounterSnapshot second : List.of(sampler.sample(), host.counters())) {
        PortDelta port = second.since(first).requirePort("mlx5_0", 1);
        long rxBytes = rises.get("port_rcv_data") * 4;
        long txBytes = rises.get("port_xmit_data") * 4;
        check(port.traffic().rxBytes(), rxBytes, seconds);
        check(port.traffic().txBytes(), txBytes, seconds);
        check(port.traffic().rxPackets(), rises.get("port_rcv_packets"), seconds);
        check(port.traffic().txPackets(), rises.get("port_xmit_packets"), seconds);
        assertThat(port.rxUtilization().orElseThrow() * linkRate)
            .isWithin(0.01)
            .of(rxBytes * 8 / seconds);
        assertThat(port.txUtilization().orElseThrow() * linkRate)
            .isWithin(0.01)
            .of(txBytes * 8 / seconds);
        assertThat(port.change(CounterGroup.PORT, "port_xmit_wait").kind()).isEqualTo(xmitWait);
        for (CounterChange counter : port.changes()) {
          String name = counter.info().name();
          if (name.equals("lifespan") || counter.change().kind() == Change.Kind.SATURATED) {
            assertWithMessage(name).that(counter.change().perSecond()).isEmpty();
          } else {
            check(counter.change(), rises.getOrDefault(name, 0L), seconds);
          }
        }
      }
    }
  }

  /** Writes the later readings over the earlier ones, and returns each file's rise. */
  private Map<String, Long> applySecondSample(String tree) throws IOException {
    Map<String, Long> rises = new HashMap<>();
    for (String line :
        Files.readAllLines(Shared.path("captures/expected/" + tree + ".second-sample.txt"))) {
      Path file = root.resolve(line.substring(0, line.indexOf('=')));
      long later = Long.parseLong(line.substring(line.indexOf('=') + 1));
      rises.put(FileFacts.name(file), later - FileFacts.number(file).orElseThrow().longValue());
      Files.writeString(file, later + "\n");
    }
    return rises;
  }

  private static void check(Change change, long rise, double seconds) {
    assertThat(change.increase()).hasValue(BigInteger.valueOf(rise));
    assertThat(change.perSecond().orElseThrow()).isWithin(0.001).of(rise / seconds);
  }
}
