import org.jspecify.annotations.NullMarked;

/** Connections, queues, container counters, quality of service and cables, over netlink. */
@NullMarked
module io.rdmamap.netlink {
  requires transitive io.rdmamap;
  requires io.rdmamap.linux;
  requires com.sun.jna;

  exports io.rdmamap.netlink;
  exports io.rdmamap.netlink.cable;
  exports io.rdmamap.netlink.qos;
  exports io.rdmamap.netlink.internal.capture to
      io.rdmamap.testkit;
  exports io.rdmamap.netlink.internal.message to
      io.rdmamap.testkit;
  exports io.rdmamap.netlink.internal.nldev to
      io.rdmamap.testkit;

  uses io.rdmamap.internal.cable.DriverStatistics;

  provides io.rdmamap.capture.CaptureSection with
      io.rdmamap.netlink.internal.CablesInCapture,
      io.rdmamap.netlink.internal.ConnectionsInCapture,
      io.rdmamap.netlink.internal.QosInCapture;
  provides io.rdmamap.health.RuleProvider with
      io.rdmamap.netlink.internal.Rules;
}
