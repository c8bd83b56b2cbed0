package io.rdmamap.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.rdmamap.netlink.CmAddress;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.ConnectionState;
import io.rdmamap.netlink.Listing;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.PortSpace;
import io.rdmamap.netlink.QpType;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Turns a dump of connected rdma_cm IDs, half IPv4 and half IPv6, into a listing. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class NetlinkBenchmark {
  @Param({"10000", "100000"})
  public int ids;

  private FakeHost fake;
  private RdmaNetlink netlink;

  /** For JMH. */
  public NetlinkBenchmark() {}

  @Setup(Level.Trial)
  public void record() {
    // A full GID table costs milliseconds a read, which would hide the growth that is measured.
    fake =
        FakeHost.builder()
            .device(DeviceProfile.RXE, "rxe0", d -> d.netdevs("eth0").gidSlots(4))
            .addresses("eth0", "192.0.2.1", "2001:db8::1")
            .build();
    FakeConnections connections = FakeConnections.on(fake);
    for (int i = 0; i < ids; i++) {
      String peer = i % 2 == 0 ? "198.51.100." + i % 251 : "[2001:db8::" + i % 251 + "]";
      connections.add(
          new Connection(
              "rxe0",
              OptionalInt.of(1),
              Optional.empty(),
              OptionalLong.empty(),
              ConnectionState.CONNECT,
              PortSpace.TCP,
              Optional.of(CmAddress.parse((i % 2 == 0 ? "192.0.2.1" : "[2001:db8::1]") + ":4420")),
              Optional.of(CmAddress.parse(peer + ":" + (1024 + i % 60_000))),
              OptionalInt.of(17 + i),
              Optional.of(QpType.RC),
              Owner.process(1000 + i % 64, "server")));
    }
    var replay = new ReplayedNetlink(fake.host().source(NetlinkSource.class).orElseThrow());
    netlink = RdmaNetlink.open(fake.host().toBuilder().source(NetlinkSource.class, replay).build());
    for (int run = 0; run < 2; run++) {
      checkState(decode().entries().size() == ids, "the dump lost IDs");
    }
  }

  @Benchmark
  public Listing<Connection> decode() {
    return netlink.connections();
  }

  @TearDown(Level.Trial)
  public void close() {
    netlink.close();
    fake.close();
  }
}
