package io.rdmamap.testkit.internal;

import com.google.common.collect.ClassToInstanceMap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.testkit.FakeHost;

/** The plugins whose modules are present. They are named as text, so an absent one never links. */
public final class Plugins {
  /** Each plugin's class, and a class of the optional module that it needs. */
  private static final ImmutableMap<String, String> NEEDS =
      ImmutableMap.<String, String>builder()
          .put("io.rdmamap.testkit.ethtool.LanesPlugin", "io.rdmamap.ethtool.EthtoolSource")
          .put("io.rdmamap.testkit.fabric.FabricPlugin", "io.rdmamap.fabric.NodePort")
          .put("io.rdmamap.testkit.netlink.NetlinkPlugin", "io.rdmamap.netlink.NetlinkSource")
          .put("io.rdmamap.testkit.qos.QosPlugin", "io.rdmamap.qos.QosSource")
          .build();

  public static final ImmutableList<Plugin> PRESENT = load();

  /** Carries the plugins' entry objects, as a source of the host. */
  public interface Attachments {
    ClassToInstanceMap<Object> get();
  }

  private Plugins() {}

  /** Returns what a plugin gave to {@link PluginContext#attach}. */
  public static <T> T attached(FakeHost fake, Class<T> type) {
    return fake.host()
        .source(Attachments.class)
        .map(attachments -> attachments.get().getInstance(type))
        .orElseThrow(
            () -> new IllegalStateException(type.getSimpleName() + " needs its rdmamap module"));
  }

  private static ImmutableList<Plugin> load() {
    ImmutableList.Builder<Plugin> plugins = ImmutableList.builder();
    NEEDS.forEach(
        (plugin, needed) -> {
          if (isReadable(needed)) {
            plugins.add(instantiate(plugin));
          }
        });
    return plugins.build();
  }

  private static boolean isReadable(String className) {
    try {
      Class<?> found = Class.forName(className, false, Plugins.class.getClassLoader());
      // The module may be on the class path while the testkit is on the module path.
      Plugins.class.getModule().addReads(found.getModule());
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  private static Plugin instantiate(String className) {
    try {
      // A plugin shares an exported package with its entry class, so it is better not public.
      var constructor = Class.forName(className).asSubclass(Plugin.class).getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the testkit's jar lacks a usable " + className, e);
    }
  }
}
