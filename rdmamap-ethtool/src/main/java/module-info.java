/** Priority lanes from ethtool statistics. With JDK 22 or JNA, no program is needed. */
module io.rdmamap.ethtool {
  requires transitive io.rdmamap;
  requires io.rdmamap.linux;
  requires static transitive org.jspecify;

  exports io.rdmamap.ethtool;
  exports io.rdmamap.ethtool.internal.source to
      io.rdmamap.testkit;

  provides io.rdmamap.capture.CaptureSection with
      io.rdmamap.ethtool.internal.LanesInCapture;
  provides io.rdmamap.health.RuleProvider with
      io.rdmamap.ethtool.internal.Rules;
  provides io.rdmamap.internal.cable.DriverStatistics with
      io.rdmamap.ethtool.internal.StatisticsForCables;
}
