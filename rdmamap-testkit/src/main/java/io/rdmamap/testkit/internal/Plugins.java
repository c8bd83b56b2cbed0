package io.rdmamap.testkit.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/**
 * The simulations of the optional modules that are present. Each registers itself as its class is
 * loaded, which is done by name so that an absent module never links.
 */
public final class Plugins {
  private static final Map<String, Consumer<PluginContext>> REGISTERED =
      new ConcurrentSkipListMap<>();

  private Plugins() {}

  /** The plugin is called once for each new host, when its files are complete. */
  public static void register(Class<?> owner, Consumer<PluginContext> plugin) {
    REGISTERED.put(owner.getName(), plugin);
  }

  public static void installAll(PluginContext context) {
    load("ethtool.FakeLanes", "io.rdmamap.ethtool.LaneReader");
    load("fabric.Member", "io.rdmamap.fabric.Fabric");
    load("netlink.Kernel", "io.rdmamap.netlink.RdmaNetlink");
    load("qos.FakeQos", "io.rdmamap.RdmaHost");
    REGISTERED.values().forEach(plugin -> plugin.accept(context));
  }

  private static void load(String plugin, String needed) {
    try {
      Class<?> found = Class.forName(needed, false, Plugins.class.getClassLoader());
      // The module may be on the class path while the testkit is on the module path.
      Plugins.class.getModule().addReads(found.getModule());
      Class.forName("io.rdmamap.testkit." + plugin);
    } catch (ClassNotFoundException absent) {
      // Nothing can ask for what it would simulate.
    }
  }
}
