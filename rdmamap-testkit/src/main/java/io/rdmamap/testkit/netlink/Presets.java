package io.rdmamap.testkit.netlink;

import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.QpState;
import io.rdmamap.netlink.QpType;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.HostPreset;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** The programs that run on each preset host. */
final class Presets {
  private static final OptionalLong NONE = OptionalLong.empty();

  private Presets() {}

  static void furnish(HostPreset preset, FakeHost fake, FakeConnections connections) {
    switch (preset) {
      case LAPTOP -> {
        FakePort port = fake.port("rxe0", 1);
        Owner server = Owner.process(2310, "rping");
        connections.listen(server, "0.0.0.0:7174");
        connections.connect(port, server, "192.0.2.1:7174", "192.0.2.1:45777");
        connections.connect(
            port, Owner.process(2318, "rping"), "192.0.2.1:45777", "192.0.2.1:7174");
      }
      case ROCE_SERVER -> {
        FakePort port = fake.port("mlx5_0", 1);
        Owner target = Owner.kernel("nvmet_rdma");
        Owner java = Owner.process(4211, "java");
        connections.listen(port, target, "198.51.100.1:4420").listen(java, "[::]:18515");
        connections.connect(port, target, "198.51.100.1:4420", "198.51.100.21:50112");
        connections.connect(
            port, java.withThread(4236), "[2001:db8::1]:18515", "[2001:db8::7]:38204");
        connections.connect(
            fake.port("mlx5_1", 1),
            java.withThread(4237),
            "203.0.113.1:41866",
            "203.0.113.9:18515");
        connections.add(new MemoryRegion("mlx5_0", NONE, 256L << 20, NONE, java));
      }
      case GPU_NODE, B200_NODE -> {
        for (int rank = 0; rank < 8; rank++) {
          trainer(connections, "mlx5_" + rank, Owner.process(9100 + rank, "python3"));
        }
        connections.connect(
            fake.port("mlx5_bond_0", 1),
            Owner.kernel("nvme_rdma"),
            "198.51.100.1:50112",
            "198.51.100.9:4420");
      }
      case POD ->
          connections.connect(
              fake.port("mlx5_0", 1),
              Owner.process(7, "java"),
              "192.0.2.12:40416",
              "192.0.2.40:18515");
      case SWITCHDEV ->
          connections.connect(
              fake.port("mlx5_1", 1),
              Owner.process(5120, "java"),
              "192.0.2.1:40416",
              "192.0.2.40:18515");
      case CONNECTX8 -> {
        trainer(connections, "mlx5_0", Owner.process(9100, "python3"));
        trainer(connections, "mlx5_1", Owner.process(9101, "python3"));
        connections.connect(
            fake.port("mlx5_0", 1), Owner.kernel("nvme_rdma"), "192.0.2.1:50112", "192.0.2.9:4420");
      }
      case SRIOV_HOST -> {}
    }
  }

  /** NCCL connects its queue pairs without rdma_cm. */
  private static void trainer(FakeConnections connections, String device, Owner owner) {
    for (int number = 200; number < 202; number++) {
      connections.add(
          new QueuePair(
              device,
              OptionalInt.of(1),
              number,
              QpType.RC,
              QpState.RTS,
              OptionalInt.of(number + 110),
              NONE,
              NONE,
              NONE,
              owner));
    }
    connections
        .add(new CompletionQueue(device, NONE, 1023, OptionalLong.of(4), NONE, owner))
        .add(new MemoryRegion(device, NONE, 2L << 30, NONE, owner));
  }
}
