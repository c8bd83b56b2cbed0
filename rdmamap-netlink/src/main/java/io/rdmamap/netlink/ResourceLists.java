package io.rdmamap.netlink;

import io.rdmamap.device.Problem;
import io.rdmamap.netlink.internal.nldev.PortNetdev;

/** The lists of a host's devices, from its kernel or from a capture. */
interface ResourceLists {
  Listing<Connection> connections();

  Listing<ResourceCounts> connectionCounts();

  Listing<QueuePair> queuePairs();

  Listing<CompletionQueue> completionQueues();

  Listing<MemoryRegion> memoryRegions();

  Listing<PortNetdev> ports();

  Listing<ResourceCounts> resourceCounts();

  /** Returns the problem of a device whose list, such as {@code qp}, could not be read. */
  static Problem problem(Problem.Kind kind, String device, String list, String message) {
    return Problem.of(kind, "netlink:" + device + "/" + list, message)
        .withAspect(Problem.Aspect.RESOURCES)
        .withDevice(device)
        .withItem(list);
  }
}
