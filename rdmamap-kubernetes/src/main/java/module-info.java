import org.jspecify.annotations.NullMarked;

/** RDMA devices as node labels, a CDI spec and DRA ResourceSlices. */
@NullMarked
module io.rdmamap.kubernetes {
  requires transitive io.rdmamap;
  requires com.fasterxml.jackson.databind;
  requires com.fasterxml.jackson.dataformat.yaml;

  exports io.rdmamap.kubernetes;
}
