package io.rdmamap.counter;

/** What to sum over. Later releases may add scopes. */
public enum Scope {
  /** Each port on its own. */
  PORT,
  /** The ports of each device. */
  DEVICE,
  /**
   * The ports of each physical adapter: the devices that share a node GUID, a system image GUID or
   * a PCI physical function. A zero GUID groups nothing.
   */
  ADAPTER,
  /** Every port. */
  HOST
}
