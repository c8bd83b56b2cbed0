import org.jspecify.annotations.NullMarked;

/** Simulated RDMA hosts for tests. */
@NullMarked
module io.rdmamap.testkit {
  requires transitive io.rdmamap;
  requires com.google.common.jimfs;
  requires static io.rdmamap.ethtool;
  requires static io.rdmamap.fabric;
  requires static io.rdmamap.netlink;
  requires static org.junit.jupiter.api;

  exports io.rdmamap.testkit;
  exports io.rdmamap.testkit.cable;
  exports io.rdmamap.testkit.ethtool;
  exports io.rdmamap.testkit.fabric;
  exports io.rdmamap.testkit.junit;
  exports io.rdmamap.testkit.netlink;
  exports io.rdmamap.testkit.qos;
}
