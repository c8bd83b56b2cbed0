package io.rdmamap.testkit.ethtool;

import io.rdmamap.testkit.internal.Plugin;
import io.rdmamap.testkit.internal.PluginContext;

/** Gives each new host its {@link FakeLanes}. */
final class LanesPlugin implements Plugin {
  @Override
  public void install(PluginContext context) {
    FakeLanes.install(context);
  }
}
