package io.rdmamap.netlink.internal;

import io.rdmamap.internal.section.ProvidedSection;
import io.rdmamap.netlink.qos.QosReader;
import org.jspecify.annotations.NullMarked;

/** Adds DCB settings to every capture. */
@NullMarked
public final class QosInCapture extends ProvidedSection {
  public QosInCapture() {
    super(QosReader.captureSection());
  }
}
