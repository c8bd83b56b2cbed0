package io.rdmamap.internal.direct;

import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PartitionKey;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.device.DeviceDir;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.device.GidReader;
import io.rdmamap.internal.device.Values;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;

/**
 * What a port needs to address management datagrams.
 *
 * @param serviceLevel the one on which its subnet manager listens
 * @param keys the P_Keys that could be read; only the first, if that is {@link #FULL_DEFAULT}
 */
public record PortAddressing(int serviceLevel, List<PartitionKey> keys) {
  /** Full membership of the default partition, which every port is in. */
  public static final int FULL_DEFAULT = 0xffff;

  /**
   * Starts the read as one of the port's device, under the host's deadline. The result throws
   * {@link io.rdmamap.device.RdmaException} if that is missed.
   */
  public static Supplier<PortAddressing> start(RdmaHost host, PortId port) {
    Supplier<PortAddressing> read = () -> read(host, port);
    return host.deadline()
        .map(deadline -> deadline.start(DeviceDir.pathOf(port.device()), read))
        .orElse(read);
  }

  private static PortAddressing read(RdmaHost host, PortId id) {
    Dir port = new Devices(Sysfs.at(host.root()), host.filter()).port(id);
    if (port == null) {
      return new PortAddressing(0, List.of());
    }
    // Each of 128 slots costs a firmware command, and the first usually settles it.
    Dir table = port.child("pkeys");
    boolean usual = table != null && Values.number(table, "0").equals(OptionalInt.of(FULL_DEFAULT));
    return new PortAddressing(
        Values.number(port, "sm_sl").orElse(0) & 0xf,
        usual
            ? List.of(new PartitionKey(0, FULL_DEFAULT))
            : ImmutableList.copyOf(GidReader.partitionKeys(port)));
  }
}
