package io.rdmamap.cli;

import java.util.Objects;
import picocli.CommandLine;

/** Gives the version that the build wrote into the jar. */
final class Version implements CommandLine.IVersionProvider {
  @Override
  public String[] getVersion() {
    String version = Main.class.getPackage().getImplementationVersion();
    return new String[] {"rdmamap " + Objects.requireNonNullElse(version, "(not packaged)")};
  }
}
