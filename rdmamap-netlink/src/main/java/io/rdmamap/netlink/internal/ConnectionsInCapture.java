package io.rdmamap.netlink.internal;

import io.rdmamap.internal.section.ProvidedSection;
import io.rdmamap.netlink.RdmaNetlink;
import org.jspecify.annotations.NullMarked;

/** Adds connections and queues to every capture. */
@NullMarked
public final class ConnectionsInCapture extends ProvidedSection {
  public ConnectionsInCapture() {
    super(RdmaNetlink.captureSection());
  }
}
