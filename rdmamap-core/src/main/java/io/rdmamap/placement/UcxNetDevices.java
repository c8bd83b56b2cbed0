package io.rdmamap.placement;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import java.util.Collection;
import java.util.List;

/** Reads and writes the value of UCX's {@code UCX_NET_DEVICES}. */
public final class UcxNetDevices {
  /** The variable's name. */
  public static final String VARIABLE = "UCX_NET_DEVICES";

  private UcxNetDevices() {}

  /**
   * Parses {@code all}, or {@code name:port,...} with an optional {@code ^} (exclude) before it.
   * Names are exact. One with no port stands for all the device's ports, so a netdev that is listed
   * for TCP, such as {@code eth0}, matches nothing.
   *
   * <p>As in UCX 1.22, an entry may hold one range, as {@code mlx5_[0-3]:1} does. A list with
   * ranges may stand for 128 entries, which is all that UCX reads.
   *
   * @throws IllegalArgumentException if the value is malformed; the message names the position
   */
  public static DeviceFilter parse(String value) {
    PortList list = new PortList(VARIABLE, value, /* hasRanges= */ true);
    boolean excluding = list.skip('^');
    List<DeviceFilter.Term> terms = list.terms(DeviceFilter.Term::named, 0);
    if (terms.isEmpty()) {
      throw list.error("\"all\" or a device name");
    } else if (terms.contains(DeviceFilter.Term.named("all"))) {
      return excluding ? DeviceFilter.only(List.of()) : DeviceFilter.all();
    }
    return excluding ? DeviceFilter.except(terms) : DeviceFilter.only(terms);
  }

  /**
   * Returns the value that selects exactly these ports, such as {@code mlx5_0:1,mlx5_1:1}.
   *
   * @throws IllegalArgumentException if there are none, or a name holds a reserved character
   */
  public static String format(Collection<PortId> ports) {
    checkArgument(!ports.isEmpty(), "%s needs at least one port", VARIABLE);
    return PortList.format(VARIABLE, ports);
  }

  /** Returns the value that selects those of a host's ports that a filter keeps. */
  public static String format(DeviceFilter filter, Collection<PortId> ports) {
    return format(ports.stream().filter(filter::includesPort).toList());
  }
}
