package io.rdmamap.testkit;

import static io.rdmamap.testkit.DeviceProfile.MLX5;
import static io.rdmamap.testkit.DeviceProfile.MLX5_BOND;
import static io.rdmamap.testkit.DeviceProfile.MLX5_ROCE;
import static io.rdmamap.testkit.DeviceProfile.MLX5_SF;
import static io.rdmamap.testkit.DeviceProfile.MLX5_VF;

import java.util.Arrays;
import java.util.Locale;

/**
 * Whole hosts of the common kinds. Each is healthy, has been up for a minute, and carries steady
 * traffic as its clock advances.
 */
public enum HostPreset {
  /** {@code rxe0} on {@code eth0}, which is 192.0.2.1. */
  LAPTOP,
  /**
   * A two-port ConnectX-6 Dx on NUMA node 0: {@code mlx5_0} on {@code eth0} (192.0.2.1 and
   * 2001:db8::1) with VLAN {@code eth0.100} (198.51.100.1), and {@code mlx5_1} on {@code eth1}
   * (203.0.113.1).
   */
  ROCE_SERVER,
  /**
   * Four PCI switches, two on each NUMA node and each on a host bridge of its own, hold two GPUs
   * and two of the InfiniBand devices {@code mlx5_0} to {@code mlx5_7} apiece. {@code mlx5_bond_0}
   * on {@code bond0} serves storage over RoCE.
   */
  GPU_NODE,
  /**
   * {@code mlx5_0} on {@code eth0}, with virtual functions {@code mlx5_1} to {@code mlx5_4} on
   * {@code eth1} to {@code eth4}, and the sub-function {@code mlx5_5} on {@code eth5}.
   */
  SRIOV_HOST,
  /**
   * A pod's view of two RoCE devices: no counter files, and device nodes for {@code mlx5_0} only.
   * Its macvlan {@code net1} on {@code eth0} is 192.0.2.12, in GID slots 6 and 7.
   */
  POD,
  /**
   * {@code mlx5_0} in switchdev mode: its port 4 is the uplink {@code eth0}, and ports 2 and 3
   * represent the virtual functions {@code mlx5_1} on {@code eth1} and {@code mlx5_2} on {@code
   * eth2}, which carry the RDMA traffic.
   */
  SWITCHDEV,
  /**
   * Two GPUs, each on a PCI switch with a ConnectX-8: {@code mlx5_0} and {@code mlx5_1}, whose
   * planes are the ports of {@code smi0} and {@code smi1}.
   */
  CONNECTX8,
  /**
   * A {@link #GPU_NODE} with the four ports that manage a B200 node's NVSwitches, {@code mlx5_8} to
   * {@code mlx5_11}. They are active, but lead to no other host.
   */
  B200_NODE;

  private static final long GIGABIT = 125_000_000;

  /** Finds a preset by the name that {@link #toString} gives, in any case, with - or _. */
  public static HostPreset named(String name) {
    String wanted = name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    for (HostPreset preset : values()) {
      if (preset.toString().equals(wanted)) {
        return preset;
      }
    }
    throw new IllegalArgumentException(
        "no preset is named \"" + name + "\"; choose from " + Arrays.toString(values()));
  }

  /** The name as the command spells it, such as {@code gpu-node}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  FakeHost.Builder addTo(FakeHost.Builder host) {
    return switch (this) {
      case LAPTOP ->
          host.ethernet("eth0", "e1000e")
              .device(
                  DeviceProfile.RXE,
                  "rxe0",
                  d ->
                      d.netdevs("eth0").rate("2.5 Gb/sec (1X SDR)").flow(GIGABIT / 4, GIGABIT / 2));
      case ROCE_SERVER -> roceServer(host);
      case GPU_NODE -> gpuNode(host);
      case SRIOV_HOST -> sriovHost(host);
      case POD -> pod(host);
      case SWITCHDEV -> switchdev(host);
      case CONNECTX8 -> connectX8(host);
      case B200_NODE -> b200Node(host);
    };
  }

  private static FakeHost.Builder roceServer(FakeHost.Builder host) {
    return host.device(MLX5_ROCE, "mlx5_0", d -> d.netdevs("eth0").flow(62 * GIGABIT, 48 * GIGABIT))
        .device(
            MLX5_ROCE,
            "mlx5_1",
            d -> d.netdevs("eth1").sameAdapterAs("mlx5_0").flow(9 * GIGABIT, 14 * GIGABIT))
        .vlan("eth0", 100)
        .addresses("eth0", "192.0.2.1", "2001:db8::1")
        .addresses("eth0.100", "198.51.100.1")
        .addresses("eth1", "203.0.113.1");
  }

  private static FakeHost.Builder gpuNode(FakeHost.Builder host) {
    for (int i = 0; i < 8; i++) {
      int n = i;
      String pciSwitch = "switch" + n / 2;
      if (n % 2 == 0) {
        host.pciSwitch(pciSwitch, p -> p.numaNode(n / 4).hostBridge(n / 2 % 2));
      }
      host.gpu(p -> p.behind(pciSwitch))
          .device(
              MLX5,
              "mlx5_" + n,
              d ->
                  d.netdevs("ib" + n)
                      .pci(p -> p.behind(pciSwitch))
                      .flow((310 + 7 * n) * GIGABIT, (355 - 6 * n) * GIGABIT));
    }
    return host.device(
            MLX5_BOND,
            "mlx5_bond_0",
            d ->
                d.bond("bond0")
                    .netdevs("eth0", "eth1")
                    .pci(p -> p.hostBridge(2))
                    .flow(38 * GIGABIT, 5 * GIGABIT))
        .addresses("bond0", "198.51.100.1");
  }

  private static FakeHost.Builder b200Node(FakeHost.Builder host) {
    gpuNode(host)
        .device(MLX5, "mlx5_8", d -> d.nvSwitchManagement().netdevs().pci(p -> p.hostBridge(3)));
    for (int i = 9; i < 12; i++) {
      host.device(MLX5, "mlx5_" + i, d -> d.nvSwitchManagement().netdevs().sameAdapterAs("mlx5_8"));
    }
    return host;
  }

  private static FakeHost.Builder connectX8(FakeHost.Builder host) {
    for (int i = 0; i < 2; i++) {
      int n = i;
      host.pciSwitch("switch" + n, p -> p.numaNode(n))
          .gpu(p -> p.behind("switch" + n))
          .device(
              DeviceProfile.CONNECTX8,
              "mlx5_" + n,
              d ->
                  d.planes("smi" + n)
                      .pci(p -> p.behind("switch" + n))
                      .flow((410 + 9 * n) * GIGABIT, (440 - 7 * n) * GIGABIT));
    }
    return host;
  }

  private static FakeHost.Builder switchdev(FakeHost.Builder host) {
    return host.device(MLX5_ROCE, "mlx5_0", d -> d.switchdev(2).netdevs("eth0"))
        .device(
            MLX5_VF, "mlx5_1", d -> d.parent("mlx5_0").netdevs("eth1").flow(8 * GIGABIT, GIGABIT))
        .device(
            MLX5_VF, "mlx5_2", d -> d.parent("mlx5_0").netdevs("eth2").flow(GIGABIT, 6 * GIGABIT))
        .addresses("eth1", "192.0.2.1")
        .addresses("eth2", "192.0.2.2");
  }

  private static FakeHost.Builder sriovHost(FakeHost.Builder host) {
    host.device(MLX5_ROCE, "mlx5_0", d -> d.netdevs("eth0").flow(2 * GIGABIT, GIGABIT));
    for (int i = 1; i <= 5; i++) {
      int n = i;
      host.device(
          n < 5 ? MLX5_VF : MLX5_SF,
          "mlx5_" + n,
          d -> d.parent("mlx5_0").netdevs("eth" + n).flow(4 * GIGABIT * n, 3 * GIGABIT * n));
    }
    return host;
  }

  private static FakeHost.Builder pod(FakeHost.Builder host) {
    return host.device(MLX5_ROCE, "mlx5_0", d -> d.netdevs("eth0").flow(21 * GIGABIT, 17 * GIGABIT))
        .device(
            MLX5_ROCE,
            "mlx5_1",
            d -> d.netdevs("eth1").sameAdapterAs("mlx5_0").withoutDeviceNodes())
        .macvlan("net1", "eth0")
        .addresses("eth0", "192.0.2.1")
        .addresses("net1", "fe80::5eff:fe00:3", "192.0.2.12")
        .containerView()
        // A pod is shown the host's GIDs, but not the host's netdevs.
        .remove("/sys/class/net/net1/lower_eth0")
        .remove("/sys/class/net/eth0")
        .remove("/sys/class/net/eth1");
  }
}
