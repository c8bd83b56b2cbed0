/** Priority lanes from ethtool statistics. JNA is optional: with it, no program is needed. */
module io.rdmamap.ethtool {
  requires transitive io.rdmamap;
  requires static com.sun.jna;
  requires static transitive org.jspecify;

  exports io.rdmamap.ethtool;
}
