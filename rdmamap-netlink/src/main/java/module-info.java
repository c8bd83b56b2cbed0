import org.jspecify.annotations.NullMarked;

/** Connections, queues, container counters and quality of service, over netlink. */
@NullMarked
module io.rdmamap.netlink {
  requires transitive io.rdmamap;
  requires io.rdmamap.linux;
  requires com.sun.jna;

  exports io.rdmamap.netlink;
  exports io.rdmamap.netlink.qos;
  exports io.rdmamap.netlink.internal.capture to
      io.rdmamap.testkit;
  exports io.rdmamap.netlink.internal.message to
      io.rdmamap.testkit;
  exports io.rdmamap.netlink.internal.nldev to
      io.rdmamap.testkit;

  provides io.rdmamap.capture.CaptureSection with
      io.rdmamap.netlink.internal.ConnectionsInCapture,
      io.rdmamap.netlink.internal.QosInCapture;
  provides io.rdmamap.health.RuleProvider with
      io.rdmamap.netlink.internal.Rules;
}
