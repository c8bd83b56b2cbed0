package io.rdmamap.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.RdmaDevices;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.netlink.cable.CableReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;

/** A read of the cables that {@code suites/cables} makes, in turn with the tools that show them. */
public final class CableComparison {
  private static final int PORTS = 8;
  private static final int WARM_UP = 100;
  private static final int TURNS = 15;

  /** One shell runs them all, so that the JVM's slow start of a process does not count. */
  private static final String TOOLS =
      "TIMEFORMAT=%R; time { for n in 0 1 2 3 4 5 6 7; do"
          + " ethtool -m simeth$n; ethtool -I --show-fec simeth$n; done; devlink health show; } >/dev/null";

  private CableComparison() {}

  /** Prints the median times and their ratio. */
  public static void main(String[] args) throws IOException {
    CableReader reader =
        CableReader.of(RdmaDevices.host().narrow(DeviceFilter.except("rxe0", "rxe1")));
    for (int i = 0; i < WARM_UP; i++) {
      read(reader);
    }
    double[] ours = new double[TURNS];
    double[] theirs = new double[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
      long start = System.nanoTime();
      read(reader);
      ours[turn] = (System.nanoTime() - start) / 1e6;
      Process tools = new ProcessBuilder("bash", "-ec", TOOLS).start();
      theirs[turn] =
          1000 * Double.parseDouble(new String(tools.getErrorStream().readAllBytes(), UTF_8));
    }
    Arrays.sort(ours);
    Arrays.sort(theirs);
    System.out.printf(
        Locale.ROOT,
        "%d ports: rdmamap %.1f ms, the tools %.1f ms, ratio %.3f (target: at most 0.2)%n",
        PORTS,
        ours[TURNS / 2],
        theirs[TURNS / 2],
        ours[TURNS / 2] / theirs[TURNS / 2]);
  }

  private static void read(CableReader reader) {
    long whole =
        reader.read().cables().stream()
            .filter(
                each ->
                    each.module().isPresent()
                        && each.fec().isPresent()
                        && !each.reporters().isEmpty())
            .count();
    if (whole != PORTS) {
      throw new IllegalStateException("only " + whole + " cables were read whole");
    }
  }
}
