package io.rdmamap.fabric;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.Problem;

/**
 * The nodes that a search found, and which subnets it could not ask.
 *
 * @param nodes the nodes, by GUID
 * @param problems what could not be asked. If there is any, nodes or ports may be missing.
 */
public record FabricNodes(ImmutableList<FabricNode> nodes, ImmutableList<Problem> problems) {}
