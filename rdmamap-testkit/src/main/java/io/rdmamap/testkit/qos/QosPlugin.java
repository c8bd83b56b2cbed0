package io.rdmamap.testkit.qos;

import io.rdmamap.testkit.internal.Plugin;
import io.rdmamap.testkit.internal.PluginContext;

/** Gives each new host its {@link FakeQos}. */
final class QosPlugin implements Plugin {
  @Override
  public void install(PluginContext context) {
    FakeQos.install(context);
  }
}
