package io.rdmamap.testkit.netlink;

import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.QpState;
import io.rdmamap.netlink.QpType;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** The programs that run on each preset host. */
record Presets(FakeHost fake, FakeConnections connections) {
  private static final OptionalLong NONE = OptionalLong.empty();

  void furnish(HostPreset preset) {
    switch (preset) {
      case LAPTOP -> {
        Owner server = Owner.process(2310, "rping");
        connections.listen(server, "0.0.0.0:7174");
        connect("rxe0", server, "192.0.2.1:7174", "192.0.2.1:45777");
        connect("rxe0", Owner.process(2318, "rping"), "192.0.2.1:45777", "192.0.2.1:7174");
      }
      case ROCE_SERVER -> {
        Owner target = Owner.kernel("nvmet_rdma");
        Owner java = Owner.process(4211, "java");
        connections.listen(fake.port("mlx5_0", 1), target, "198.51.100.1:4420");
        connections.listen(java, "[::]:18515");
        connect("mlx5_0", target, "198.51.100.1:4420", "198.51.100.21:50112");
        connect("mlx5_0", java.withThread(4236), "[2001:db8::1]:18515", "[2001:db8::7]:38204");
        connect("mlx5_1", java.withThread(4237), "203.0.113.1:41866", "203.0.113.9:18515");
        connections.add(new MemoryRegion("mlx5_0", NONE, 256L << 20, NONE, java));
      }
      case GPU_NODE, B200_NODE -> {
        IntStream.range(0, 8).forEach(this::trainer);
        connect(
            "mlx5_bond_0", Owner.kernel("nvme_rdma"), "198.51.100.1:50112", "198.51.100.9:4420");
      }
      case POD ->
          connect("mlx5_0", Owner.process(7, "java"), "192.0.2.12:40416", "192.0.2.40:18515");
      case SWITCHDEV ->
          connect("mlx5_1", Owner.process(5120, "java"), "192.0.2.1:40416", "192.0.2.40:18515");
      case CONNECTX8 -> {
        IntStream.range(0, 2).forEach(this::trainer);
        connect("mlx5_0", Owner.kernel("nvme_rdma"), "192.0.2.1:50112", "192.0.2.9:4420");
      }
      case SRIOV_HOST -> {}
    }
  }

  private void connect(String device, Owner owner, String source, String destination) {
    connections.connect(fake.port(device, 1), owner, source, destination);
  }

  /** NCCL connects its queue pairs without rdma_cm. */
  private void trainer(int rank) {
    String device = "mlx5_" + rank;
    Owner owner = Owner.process(9100 + rank, "python3");
    OptionalInt port = OptionalInt.of(1);
    for (int number = 200; number < 202; number++) {
      OptionalInt remote = OptionalInt.of(number + 110);
      connections.add(
          new QueuePair(
              device, port, number, QpType.RC, QpState.RTS, remote, NONE, NONE, NONE, owner));
    }
    connections
        .add(new CompletionQueue(device, NONE, 1023, OptionalLong.of(4), NONE, owner))
        .add(new MemoryRegion(device, NONE, 2L << 30, NONE, owner));
  }
}
