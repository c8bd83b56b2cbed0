package io.rdmamap.support.fabric;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.fabric.FabricGraph;
import io.rdmamap.fabric.internal.MadSource;
import io.rdmamap.fabric.internal.MadTransport;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.fabric.FakeFabric;
import io.rdmamap.testkit.fabric.FakeNode;
import io.rdmamap.testkit.fabric.FakeNodePort;
import java.util.function.UnaryOperator;

/**
 * Two subnets of one switch each. This host has mlx5_0 and mlx5_1 on the first and mlx5_2 on the
 * second, and the two-port adapter {@code far} is on both, with the same LID.
 */
public final class SmallFabric implements AutoCloseable {
  public final FakeHost fake =
      FakeHost.builder().mlx5("mlx5_0").mlx5("mlx5_1").mlx5("mlx5_2").build();
  public final FakeFabric net = FakeFabric.create();
  public final FakeNode left = net.addSwitch("left", 8);
  public final FakeNode right = net.startSubnet().addSwitch("right", 8);
  public final FakeNode far = net.addAdapter("far mlx5_0", 2);
  public final FakeNodePort first = net.join(fake, "mlx5_0").port(1).connect(left.port(1));
  public final FakeNodePort second = net.join(fake, "mlx5_1").port(1).connect(left.port(2));
  public final FakeNodePort third = net.join(fake, "mlx5_2").port(1).connect(right.port(1));
  public final Fabric fabric = Fabric.open(fake.host());

  public SmallFabric() {
    far.port(1).connect(left.port(3));
    far.port(2).connect(right.port(3));
  }

  /** Returns a host on the first leaf of a fat tree. */
  public static FakeHost joinedTo(FakeFabric tree) {
    FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build();
    tree.join(fake, "mlx5_0").port(1).connect(tree.node("leaf1").port(65));
    return fake;
  }

  public static RdmaHost through(RdmaHost host, UnaryOperator<MadTransport> wrapper) {
    MadSource source = host.source(MadSource.class).orElseThrow();
    return host.toBuilder().source(MadSource.class, () -> wrapper.apply(source.open())).build();
  }

  public static Reading reading(CounterSnapshot snapshot, FakeNodePort port, String name) {
    return snapshot.port(port.id()).orElseThrow().reading(CounterGroup.PORT, name);
  }

  public static FabricGraph graphOf(FakeHost fake) {
    try (Fabric fabric = Fabric.open(fake.host())) {
      return fabric.graph();
    }
  }

  @Override
  public void close() {
    fabric.close();
    fake.close();
  }
}
