package io.rdmamap.placement;

import com.google.common.base.Ascii;
import io.rdmamap.device.CharDevice;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A device node that a container needs, and that is not there to give.
 *
 * @param kind what the node is for
 * @param device the RDMA device that lacks it; empty for {@code rdma_cm}, which is the host's
 * @param port the port that lacks it, for umad and issm
 * @param node the node, if the kernel has it and only {@code /dev} does not. Empty if the module is
 *     not loaded. /
 */
public record MissingNode(
    CharDevice.Kind kind, Optional<String> device, OptionalInt port, Optional<CharDevice> node) {

  /** Returns the kernel module that provides it, such as {@code rdma_ucm}. */
  public String module() {
    return kind().module();
  }

  /** Returns what is missing and what to do, for people. */
  @Override
  public String toString() {
    String owner =
        device()
            .map(name -> " of " + name + (port().isPresent() ? "/" + port().getAsInt() : ""))
            .orElse("");
    if (node().isPresent()) {
      return node().get().path()
          + owner
          + " is not in /dev, though "
          + module()
          + " is loaded: pass it to the container, or check udev";
    }
    String name = Ascii.toLowerCase(kind().name()) + (device().isPresent() ? "N" : "");
    return "/dev/infiniband/" + name + owner + " does not exist: load the module " + module();
  }
}
