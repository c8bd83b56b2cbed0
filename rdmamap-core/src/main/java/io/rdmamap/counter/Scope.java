package io.rdmamap.counter;

/**
 * What to sum over. Representors and planes repeat another port, and are left out wherever the
 * snapshot has that one. Later releases may add scopes.
 */
public enum Scope {
  /** Each port on its own. */
  PORT,
  /** The ports of each device. */
  DEVICE,
  /**
   * The ports of each physical adapter: the functions in one PCI slot, with their VFs. Devices that
   * share a node GUID or, on mlx5, a system image GUID are one adapter too, unless it is zero.
   */
  ADAPTER,
  /** Every port that leads out of the host. */
  HOST
}
