package io.rdmamap.internal.cable;

import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Fec;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What only a driver can say of a cable. Each question throws {@link
 * io.rdmamap.device.RdmaException} if it has no answer. A host with no source uses the running
 * kernel.
 */
public interface CableSource extends AutoCloseable {
  /**
   * A netdev's link, as its driver sees it.
   *
   * @param up empty if the driver does not say
   */
  record Link(Optional<Boolean> up, Optional<String> downReason, OptionalLong losses) {}

  Link link(String netdev);

  Fec fec(String netdev);

  ModuleMemory module(String netdev);

  /** Returns the reporters of an adapter, such as {@code pci/0000:17:00.0}, and of its parts. */
  List<Cable.Reporter> reporters(String handle);

  /** Returns whether module memory is behind a real bus, and so should be read seldom. */
  default boolean isSlow() {
    return false;
  }

  /** Returns a source for one thread, which may keep a socket until it is closed. */
  default CableSource open() {
    return this;
  }

  @Override
  default void close() {}
}
