import org.jspecify.annotations.NullMarked;

/** Nodes, links and counters anywhere on an InfiniBand fabric. */
@NullMarked
module io.rdmamap.fabric {
  requires transitive io.rdmamap;
  requires io.rdmamap.linux;
  requires com.sun.jna;

  exports io.rdmamap.fabric;
  exports io.rdmamap.fabric.internal to
      io.rdmamap.testkit;
}
