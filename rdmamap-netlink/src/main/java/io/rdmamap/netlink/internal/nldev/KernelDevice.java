package io.rdmamap.netlink.internal.nldev;

import io.rdmamap.device.Guid;
import java.util.Optional;

/**
 * A device as netlink lists it.
 *
 * @param index what requests name it by; it survives a rename, and changes on a replug
 * @param lastPort the highest port number, which is 0 on a switch
 */
public record KernelDevice(long index, String name, Optional<Guid> nodeGuid, int lastPort) {}
