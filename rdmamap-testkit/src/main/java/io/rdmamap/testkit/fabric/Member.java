package io.rdmamap.testkit.fabric;

import static com.google.common.base.Preconditions.checkState;

import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.fabric.internal.MadSource;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.internal.PluginContext;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** A fake host, as a fabric sees it. The fabric's lock is always taken before the host's. */
final class Member {
  static {
    PluginContext.register(Member.class, Member::install);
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
            d -> d.ports().stream().map(RdmaPort::linkLayer).anyMatch(LinkLayer.INFINIBAND::equals))
        .toList();
  }

  /** Returns the text of a file, or nothing if it has gone. */
  String read(String path) {
    return context.unlogged(
        () -> {
          try {
            return Files.readString(host().root().resolve(path)).strip();
          } catch (IOException gone) {
            return "";
          }
        });
  }
}
