import org.jspecify.annotations.NullMarked;

/** Simulated RDMA hosts for tests. */
@NullMarked
module io.rdmamap.testkit {
  requires transitive io.rdmamap;
  requires com.google.common.jimfs;
  requires static transitive io.rdmamap.ethtool;
  requires static transitive io.rdmamap.netlink;
  requires static transitive org.junit.jupiter.api;

  exports io.rdmamap.testkit;
  exports io.rdmamap.testkit.ethtool;
  exports io.rdmamap.testkit.junit;
  exports io.rdmamap.testkit.netlink;
}
