package io.rdmamap.device;

/**
 * What a port in sysfs stands for. It follows from the hardware, and never from a name or a filter.
 * Later releases may add roles.
 */
public enum PortRole {
  /** One cable. A virtual machine's VF is one too, since nothing there shows its PF. */
  PHYSICAL,
  /** The cables of a {@link Bond} that the adapter merges into this one port. */
  BOND,
  /** A VF or sub-function. It has traffic of its own, on the cable of its physical function. */
  VIRTUAL_FUNCTION,
  /** The cable of an adapter in switchdev mode. RoCE runs on the adapter's VFs instead. */
  UPLINK,
  /** A function's end of the switch inside such an adapter. It repeats the uplink's counters. */
  REPRESENTOR,
  /** One plane of another device's link, shown for subnet management. That device counts it too. */
  PLANE,
  /** A link that ends inside the host, such as the one that manages its NVSwitches. */
  INTERNAL,
  /** A port that the kernel emulates on a netdev. */
  SOFTWARE;

  /** Returns whether such a port is only a view of a link that another port stands for. */
  public boolean isView() {
    return this == REPRESENTOR || this == PLANE;
  }

  /** Returns whether such a port, if it has a {@link Bond}, carries all the members' traffic. */
  public boolean carriesWholeBond() {
    return this == BOND || this == UPLINK || this == SOFTWARE;
  }
}
