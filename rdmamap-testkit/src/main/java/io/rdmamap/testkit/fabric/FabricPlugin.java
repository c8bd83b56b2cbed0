package io.rdmamap.testkit.fabric;

import io.rdmamap.fabric.internal.MadSource;
import io.rdmamap.testkit.internal.Plugin;
import io.rdmamap.testkit.internal.PluginContext;

/** Gives each fake host simulated umad nodes, so that none ever asks a real fabric. */
final class FabricPlugin implements Plugin {
  @Override
  public void install(PluginContext context) {
    Member member = new Member(context);
    context.source(MadSource.class, () -> new Wire(member));
    context.attach(Member.class, member);
  }
}
