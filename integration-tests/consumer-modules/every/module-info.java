module every {
  requires io.rdmamap.ethtool;
  requires io.rdmamap.fabric;
  requires io.rdmamap.json;
  requires io.rdmamap.kubernetes;
  requires io.rdmamap.micrometer;
  requires io.rdmamap.netlink;
  requires io.rdmamap.testkit;
}
