package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.cable.BitErrors;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Cables;
import io.rdmamap.netlink.cable.CableReader;
import java.util.ArrayList;
import java.util.List;

/** Prints the cables whose error correction had too much to repair in ten seconds. */
public final class FindBadCable {
  private FindBadCable() {}

  public static void main(String[] args) throws InterruptedException {
    CableReader reader = CableReader.of(RdmaDevices.host());
    Cables before = reader.read();
    Thread.sleep(10_000);
    noisy(reader, before).forEach(System.out::println);
  }

  static List<String> noisy(CableReader reader, Cables before) {
    List<String> lines = new ArrayList<>();
    Cables now = reader.read();
    for (Cable cable : now.cables()) {
      now.since(before, cable)
          .filter(errors -> errors.worstRawRatio().orElse(0) > BitErrors.RAW_LIMIT)
          .ifPresent(errors -> lines.add(cable.portId() + " " + errors.rawRatioByLane()));
    }
    return lines;
  }
}
