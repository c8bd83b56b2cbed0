import org.jspecify.annotations.NullMarked;

/** Not API: the system calls that other modules of rdmamap share. */
@NullMarked
module io.rdmamap.linux {
  requires transitive io.rdmamap;
  requires static com.sun.jna;

  exports io.rdmamap.internal.linux to
      io.rdmamap.ethtool,
      io.rdmamap.fabric,
      io.rdmamap.netlink;
}
