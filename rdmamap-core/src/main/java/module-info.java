import org.jspecify.annotations.NullMarked;

/** What RDMA hardware a Linux host has, how it is wired and how it is doing. */
@NullMarked
module io.rdmamap {
  requires transitive com.google.common;
  requires static transitive org.jspecify;

  exports io.rdmamap;
  exports io.rdmamap.cable;
  exports io.rdmamap.capture;
  exports io.rdmamap.counter;
  exports io.rdmamap.device;
  exports io.rdmamap.fleet;
  exports io.rdmamap.health;
  exports io.rdmamap.job;
  exports io.rdmamap.placement;
  exports io.rdmamap.qos;
  exports io.rdmamap.queue;
  exports io.rdmamap.settings;
  exports io.rdmamap.watch;
  exports io.rdmamap.internal.failure to
      io.rdmamap.ethtool,
      io.rdmamap.fabric,
      io.rdmamap.json,
      io.rdmamap.micrometer,
      io.rdmamap.netlink,
      io.rdmamap.testkit;
  exports io.rdmamap.internal.health to
      io.rdmamap.json,
      io.rdmamap.netlink;
  exports io.rdmamap.internal.call to
      io.rdmamap.ethtool,
      io.rdmamap.netlink,
      io.rdmamap.testkit;
  exports io.rdmamap.internal.port to
      io.rdmamap.ethtool,
      io.rdmamap.netlink,
      io.rdmamap.micrometer;
  exports io.rdmamap.internal.direct to
      io.rdmamap.fabric,
      io.rdmamap.netlink;
  exports io.rdmamap.internal.name to
      io.rdmamap.ethtool,
      io.rdmamap.fabric,
      io.rdmamap.json,
      io.rdmamap.testkit;
  exports io.rdmamap.internal.cable to
      io.rdmamap.ethtool,
      io.rdmamap.netlink,
      io.rdmamap.testkit;
  exports io.rdmamap.internal.qos to
      io.rdmamap.netlink,
      io.rdmamap.testkit;
  exports io.rdmamap.internal.live to
      io.rdmamap.ethtool,
      io.rdmamap.fabric,
      io.rdmamap.json,
      io.rdmamap.linux,
      io.rdmamap.netlink;
  exports io.rdmamap.internal.memory to
      io.rdmamap.testkit;
  exports io.rdmamap.internal.section to
      io.rdmamap.ethtool,
      io.rdmamap.netlink;
  exports io.rdmamap.internal.text to
      io.rdmamap.ethtool,
      io.rdmamap.json,
      io.rdmamap.micrometer;
  exports io.rdmamap.internal.value to
      io.rdmamap.fabric,
      io.rdmamap.json,
      io.rdmamap.netlink;
  exports io.rdmamap.internal.capture to
      io.rdmamap.json,
      io.rdmamap.testkit;

  uses io.rdmamap.capture.CaptureSection;
  uses io.rdmamap.health.RuleProvider;
}
