package io.rdmamap.placement;

import com.google.auto.value.AutoValue;
import com.google.common.base.Ascii;
import io.rdmamap.device.CharDevice;
import java.util.Optional;
import java.util.OptionalInt;

/** A device node that a container needs, and that is not there to give. */
@AutoValue
public abstract class MissingNode {
  MissingNode() {}

  static MissingNode of(
      CharDevice.Kind kind, Optional<String> device, OptionalInt port, Optional<CharDevice> node) {
    return new AutoValue_MissingNode(kind, device, port, node);
  }

  /** What the node is for. */
  public abstract CharDevice.Kind kind();

  /** The RDMA device that lacks it; empty for {@code rdma_cm}, which is the host's. */
  public abstract Optional<String> device();

  /** The port that lacks it, for umad and issm. */
  public abstract OptionalInt port();

  /**
   * The node, if the kernel has it and only {@code /dev} does not. Empty if the module is not
   * loaded.
   */
  public abstract Optional<CharDevice> node();

  /** Returns the kernel module that provides it, such as {@code rdma_ucm}. */
  public final String module() {
    return kind().module();
  }

  /** Returns what is missing and what to do, for people. */
  @Override
  public final String toString() {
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
