package io.rdmamap.cli.internal.command;

import java.util.Objects;
import picocli.CommandLine;

/** Gives the version that the build wrote into the jar. */
public final class Version implements CommandLine.IVersionProvider {
  @Override
  public String[] getVersion() {
    String version = Version.class.getPackage().getImplementationVersion();
    return new String[] {"rdmamap " + Objects.requireNonNullElse(version, "(not packaged)")};
  }
}
