package io.rdmamap.internal.live;

import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.nio.file.Path;
import java.util.Optional;

/** The ID of a kernel's boot. Every container of a machine sees the same one. */
public final class BootId {
  private BootId() {}

  /** Reads it under a root; empty if that has no procfs. */
  public static Optional<String> of(Path root) {
    try {
      return in(Sysfs.at(root));
    } catch (RdmaException noRoot) {
      return Optional.empty();
    }
  }

  /** A mounted sysfs is the running kernel's, so it needs no procfs beside it to tell the boot. */
  public static Optional<String> ofMount(Path root) {
    return LiveSystem.showsRunningKernel(root) ? of(Path.of("/")) : Optional.empty();
  }

  /** Reads it in a look at a root, which gets a problem if the read fails. */
  public static Optional<String> in(Sysfs look) {
    Dir random = look.top().dir("proc/sys/kernel/random");
    return Optional.ofNullable(random == null ? null : random.text("boot_id"));
  }
}
