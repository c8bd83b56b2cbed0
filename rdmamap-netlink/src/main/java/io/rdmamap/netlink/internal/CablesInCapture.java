package io.rdmamap.netlink.internal;

import io.rdmamap.internal.section.ProvidedSection;
import io.rdmamap.netlink.cable.CableReader;
import org.jspecify.annotations.NullMarked;

/** Adds FEC counts, modules, down reasons and health reporters to every capture. */
@NullMarked
public final class CablesInCapture extends ProvidedSection {
  public CablesInCapture() {
    super(CableReader.captureSection());
  }
}
