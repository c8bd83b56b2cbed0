package io.rdmamap.testkit.netlink;

import io.rdmamap.netlink.NetlinkSource;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.internal.Plugin;
import io.rdmamap.testkit.internal.PluginContext;

/** Gives each {@link FakeHost} a simulated netlink. */
final class NetlinkPlugin implements Plugin {
  @Override
  public void install(PluginContext context) {
    var kernel = new Kernel(context);
    var connections = new FakeConnections(kernel);
    context.source(NetlinkSource.class, kernel);
    context.attach(FakeConnections.class, connections);
    synchronized (context.lock()) {
      if (context.isReplay()) {
        context.loadSection("netlink", new SectionLoader(kernel, connections)::load);
      } else {
        context.preset().ifPresent(preset -> Presets.furnish(preset, context.fake(), connections));
      }
    }
  }
}
