package io.rdmamap.fabric;

import io.rdmamap.fabric.internal.LinkRecord;
import io.rdmamap.fabric.internal.NodeRecord;
import io.rdmamap.fabric.internal.PortRecord;
import java.util.ArrayList;
import java.util.List;

/** What one subnet's administrator has said. The lists fill as its answers arrive. */
record Records(
    Subnet subnet, List<NodeRecord> nodes, List<LinkRecord> links, List<PortRecord> ports) {
  Records(Subnet subnet) {
    this(subnet, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }
}
