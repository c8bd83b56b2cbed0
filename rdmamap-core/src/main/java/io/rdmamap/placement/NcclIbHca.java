package io.rdmamap.placement;

import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import java.util.Collection;
import java.util.List;

/** Reads and writes the value of NCCL's {@code NCCL_IB_HCA}. */
public final class NcclIbHca {
  /** The variable's name. */
  public static final String VARIABLE = "NCCL_IB_HCA";

  private NcclIbHca() {}

  /**
   * Parses an optional {@code ^} (exclude), an optional {@code =} (exact names), and then {@code
   * name[:port[:rail[:plane]]],...}. As in NCCL, names are prefixes without the {@code =}, and an
   * empty list matches everything, so a lone {@code ^} keeps nothing.
   *
   * @throws IllegalArgumentException if the value is malformed; the message names the position
   */
  public static DeviceFilter parse(String value) {
    PortList list = new PortList(VARIABLE, value, /* hasRanges= */ false);
    boolean excluding = list.skip('^');
    boolean exact = list.skip('=');
    List<DeviceFilter.Term> terms =
        list.terms(exact ? DeviceFilter.Term::named : DeviceFilter.Term::startingWith, 2);
    if (terms.isEmpty()) {
      return excluding ? DeviceFilter.only(terms) : DeviceFilter.all();
    }
    return excluding ? DeviceFilter.except(terms) : DeviceFilter.only(terms);
  }

  /**
   * Returns the value that selects exactly these ports, such as {@code =mlx5_1:1}; for none, {@code
   * ^}.
   *
   * @throws IllegalArgumentException if a name holds a character that the syntax reserves
   */
  public static String format(Collection<PortId> ports) {
    return ports.isEmpty() ? "^" : "=" + PortList.format(VARIABLE, ports);
  }

  /** Returns the value that selects those of a host's ports that a filter keeps. */
  public static String format(DeviceFilter filter, Collection<PortId> ports) {
    return format(ports.stream().filter(filter::includesPort).toList());
  }
}
