package io.rdmamap.testkit;

/**
 * A kind of device, with its driver's files and counter names as of Linux 6.12 unless it says
 * otherwise.
 *
 * <p>Only {@link #RXE} has been compared with a running kernel. {@link #MLX5}, {@link #MLX5_ROCE},
 * {@link #MLX4}, {@link #IRDMA}, {@link #BNXT_RE}, {@link #EFA} and {@link #HFI1} were held against
 * published file names. The rest follow the kernel's source and documentation alone.
 */
public enum DeviceProfile {
  /** ConnectX-7 on InfiniBand at 400 Gb/s, with an IPoIB netdev. */
  MLX5,
  /** ConnectX-6 Dx on Ethernet at 100 Gb/s, with RoCE v1 and v2 GIDs. */
  MLX5_ROCE,
  /** One device for both ports of a ConnectX-6 Dx whose netdevs are bonded. */
  MLX5_BOND,
  /** A virtual function of the mlx5 device named by {@link DeviceSpec#parent}. */
  MLX5_VF,
  /**
   * A sub-function, on the auxiliary bus, of the RoCE device named by {@link DeviceSpec#parent}.
   */
  MLX5_SF,
  /** ConnectX-3 with two InfiniBand ports. */
  MLX4,
  /** ConnectX-3 Pro with two Ethernet ports. */
  MLX4_ROCE,
  /** Soft-RoCE: no PCI function, no byte counters. */
  RXE,
  /** Soft-RoCE before late 2018: {@code counters/} reads {@code N/A (no PMA)}; older CM layout. */
  RXE_LEGACY,
  /** Soft-iWARP: no counters at all. */
  SIW,
  /** Intel X722 on iWARP. */
  IRDMA,
  /** Intel E810 on RoCE v2. */
  IRDMA_ROCE,
  /** Broadcom BCM57504 on RoCE, whose hardware counters include gauges. */
  BNXT_RE,
  /** AWS Elastic Fabric Adapter: no netdev, and an unknown link layer. */
  EFA,
  /** Omni-Path. It has a few dozen of the driver's hundreds of hardware counters. */
  HFI1,
  /**
   * AMD Pensando Pollara on RoCE v2, as of Linux 6.18, with the counter names of AMD's firmware.
   */
  IONIC,
  /** Microsoft Azure Network Adapter on RoCE v2, with the counters of Linux 6.18. */
  MANA,
  /** ConnectX-8 on InfiniBand at 800 Gb/s; see {@link DeviceSpec#planes}. */
  CONNECTX8
}
