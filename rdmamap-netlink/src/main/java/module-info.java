import org.jspecify.annotations.NullMarked;

/** Connections, queues and container counters over RDMA netlink. */
@NullMarked
module io.rdmamap.netlink {
  requires transitive io.rdmamap;
  requires io.rdmamap.linux;
  requires com.sun.jna;

  exports io.rdmamap.netlink;

  provides io.rdmamap.health.RuleProvider with
      io.rdmamap.netlink.internal.Rules;
}
