package io.rdmamap.testkit.fabric;

import static com.google.common.base.Preconditions.checkState;

import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.fabric.internal.MadSource;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.internal.PluginContext;
import io.rdmamap.testkit.internal.Plugins;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** A fake host, as a fabric sees it. The fabric's lock is always taken before the host's. */
final class Member {
  static {
    Plugins.register(Member.class, Member::install);
  }

  private final PluginContext context;
  private final AtomicReference<FakeFabric> fabric = new AtomicReference<>();

  Member(PluginContext context) {
    this.context = context;
  }

  /** Gives each fake host simulated umad nodes, so that none ever asks a real fabric. */
  private static void install(PluginContext context) {
    Member member = new Member(context);
    context.source(MadSource.class, () -> new Wire(member));
    context.attach(Member.class, member);
  }

  static Member of(FakeHost host) {
    return PluginContext.of(host.host()).get(Member.class);
  }

  FakeHost host() {
    return context.get(FakeHost.class);
  }

  boolean hasNothingToAsk() {
    return context.isReplay() && fabric.get() == null;
  }

  void joinTo(FakeFabric chosen) {
    checkState(
        fabric.compareAndSet(null, chosen) || chosen.equals(fabric.get()),
        "the host is already on another fabric");
  }

  /** Returns the host's fabric, which is made now if it has joined none. */
  synchronized FakeFabric fabric() {
    FakeFabric joined = fabric.get();
    return joined != null ? joined : Layouts.around(this);
  }

  List<RdmaDevice> infiniBandDevices() {
    Inventory inventory = context.unlogged(() -> host().host().inventory());
    return inventory.devices().stream()
        .filter(
            device ->
                device.ports().stream()
                    .anyMatch(port -> port.linkLayer().equals(LinkLayer.INFINIBAND)))
        .toList();
  }

  /** Returns a file of a port, or nothing if the port has gone. */
  String read(String device, int port, String file) {
    return context.unlogged(
        () -> {
          try {
            return Files.readString(host().root().resolve(path(device, port, file))).strip();
          } catch (IOException gone) {
            return "";
          }
        });
  }

  void write(String device, int port, String file, String value) {
    host().file("/" + path(device, port, file), value + "\n");
  }

  private static String path(String device, int port, String file) {
    return "sys/class/infiniband/" + device + "/ports/" + port + "/" + file;
  }
}
