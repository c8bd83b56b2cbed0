package io.rdmamap.internal.section;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.CaptureSection;
import io.rdmamap.capture.Masker;
import java.util.List;

/** A service must be a public class, which this spares the section itself. */
public abstract class ProvidedSection implements CaptureSection {
  private final CaptureSection section;

  protected ProvidedSection(CaptureSection section) {
    this.section = section;
  }

  @Override
  public String name() {
    return section.name();
  }

  @Override
  public List<String> lines(RdmaHost host, Masker masker) {
    return section.lines(host, masker);
  }

  @Override
  public void replay(List<String> lines, RdmaHost.Builder host) {
    section.replay(lines, host);
  }
}
