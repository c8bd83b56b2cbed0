import org.jspecify.annotations.NullMarked;

/**
 * Values as JSON, and back. Lanes, connections and fabrics join in if their modules are present.
 */
@NullMarked
module io.rdmamap.json {
  requires transitive io.rdmamap;
  requires transitive com.fasterxml.jackson.databind;
  requires static io.rdmamap.ethtool;
  requires static io.rdmamap.fabric;
  requires static io.rdmamap.netlink;

  exports io.rdmamap.json;
}
