/** Micrometer meters for RDMA ports. Lanes and connections join in if their modules are present. */
module io.rdmamap.micrometer {
  requires transitive io.rdmamap;
  requires transitive micrometer.core;
  requires static io.rdmamap.ethtool;
  requires static io.rdmamap.netlink;
  requires static transitive org.jspecify;

  exports io.rdmamap.micrometer;
}
