package io.rdmamap.ethtool.internal;

import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.internal.section.ProvidedSection;
import org.jspecify.annotations.NullMarked;

/** Adds lanes to every capture. */
@NullMarked
public final class LanesInCapture extends ProvidedSection {
  public LanesInCapture() {
    super(LaneReader.captureSection());
  }
}
