package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.netlink.qos.QosReader;
import io.rdmamap.qos.RoceTraffic;
import java.util.ArrayList;
import java.util.List;

/** Prints which priority each RoCE port's traffic takes, and whether that is lossless. */
public final class IsRoceLossless {
  private IsRoceLossless() {}

  public static void main(String[] args) {
    explain(RdmaDevices.host()).forEach(System.out::println);
  }

  static List<String> explain(RdmaHost host) {
    List<String> lines = new ArrayList<>();
    for (RoceTraffic traffic : QosReader.of(host).read().traffic()) {
      lines.add(traffic.portId() + ": " + traffic.explanation());
    }
    return lines;
  }
}
