package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.ethtool.LaneDelta;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.LaneSnapshot;
import java.util.ArrayList;
import java.util.List;

/** Names the priorities that the network paused during one second. */
public final class WhichLaneIsPaused {
  private WhichLaneIsPaused() {}

  public static void main(String[] args) throws InterruptedException {
    LaneReader reader = LaneReader.of(RdmaDevices.host());
    LaneSnapshot before = reader.snapshot();
    Thread.sleep(1000);
    paused(before, reader.snapshot()).forEach(System.out::println);
  }

  static List<String> paused(LaneSnapshot before, LaneSnapshot after) {
    List<String> paused = new ArrayList<>();
    for (var netdev : after.since(before).entrySet()) {
      for (LaneDelta lane : netdev.getValue().lanes()) {
        if (lane.rx().pauseFrames().hasRisen()) {
          paused.add(netdev.getKey() + " priority " + lane.priority());
        }
      }
    }
    return paused;
  }
}
