package io.rdmamap.it.fuzz;

import static io.rdmamap.it.fuzz.Target.require;
import static io.rdmamap.it.fuzz.Target.requireEqual;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Sampler;
import io.rdmamap.counter.Scope;
import io.rdmamap.device.Problem;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Any bytes in a counter's file give that exact number, or no number and a reason. */
final class CounterTarget implements Target {
  private static final String FILE = "ports/1/counters/port_rcv_data";

  private final Path file;
  private final Sampler sampler;
  private final CounterSnapshot start;

  CounterTarget() throws IOException {
    SmallHost host = new SmallHost();
    host.write("ports/1/counters/port_xmit_data", "7\n");
    file = host.write(FILE, "0\n");
    sampler = host.host().sampler();
    start = sampler.sample();
  }

  @Override
  public List<byte[]> seeds() {
    return List.of(
        "999999999999999999\n".getBytes(UTF_8),
        "18446744073709551615\n".getBytes(UTF_8),
        "4294967295\n".getBytes(UTF_8),
        "N/A (no PMA)\n".getBytes(UTF_8),
        "12\r\n".getBytes(UTF_16));
  }

  @Override
  public void check(byte[] input) throws IOException {
    Files.write(file, input);
    CounterSnapshot snapshot = sampler.sample();
    PortCounters port = snapshot.ports().get(0);
    String text = SmallHost.text(input);
    Optional<BigInteger> expected =
        Optional.of(text)
            .filter(digits -> digits.matches("\\d+"))
            .map(BigInteger::new)
            .filter(number -> number.bitLength() <= 64);

    requireEqual(port.reading(CounterGroup.PORT, "port_rcv_data").value(), expected, text);
    requireEqual(port.traffic().rxBytes().value(), expected.map(n -> n.shiftLeft(2)), text);
    requireEqual(port.traffic().txBytes().longValueExact(), 28L, "the other counter");
    requireEqual(
        snapshot.problems().stream().map(Problem::path).toList(),
        expected.isPresent() || text.startsWith("N/A")
            ? List.of()
            : List.of(SmallHost.DEVICE + FILE),
        "problems of " + text);
    requireEqual(snapshot.since(start).ports().size(), 1, "ports that have a delta");
    require(!snapshot.totals(Scope.HOST).isEmpty(), "there is a total", text);
  }
}
