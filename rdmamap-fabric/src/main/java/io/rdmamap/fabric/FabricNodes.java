package io.rdmamap.fabric;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import io.rdmamap.device.Problem;
import java.util.Collection;

/** The nodes that a search found, and which subnets it could not ask. */
@AutoValue
public abstract class FabricNodes {
  FabricNodes() {}

  static FabricNodes create(Collection<FabricNode> nodes, Collection<Problem> problems) {
    return new AutoValue_FabricNodes(ImmutableList.copyOf(nodes), ImmutableList.copyOf(problems));
  }

  /** The nodes, by GUID. */
  public abstract ImmutableList<FabricNode> nodes();

  /** What could not be asked. If there is any, nodes or ports may be missing. */
  public abstract ImmutableList<Problem> problems();
}
