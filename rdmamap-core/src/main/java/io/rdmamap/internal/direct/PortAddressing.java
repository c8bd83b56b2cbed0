package io.rdmamap.internal.direct;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PartitionTable;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.device.DeviceDir;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.device.GidReader;
import io.rdmamap.internal.device.Values;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/**
 * What a port needs to address management datagrams.
 *
 * @param serviceLevel the one on which its subnet manager listens
 * @param keys the P_Keys that could be read; only the first, if that is {@link #FULL_DEFAULT}
 */
public record PortAddressing(int serviceLevel, List<PartitionTable.Key> keys) {
  /** Full membership of the default partition, which every port is in. */
  public static final int FULL_DEFAULT = 0xffff;

  /** Returns the name under which a deadline knows the reads of a port's device. */
  public static String readName(PortId port) {
    return DeviceDir.pathOf(port.device());
  }

  public static PortAddressing read(Path root, DeviceFilter filter, PortId id) {
    Dir port = new Devices(Sysfs.at(root), filter).port(id);
    if (port == null) {
      return new PortAddressing(0, List.of());
    }
    // Each of 128 slots costs a firmware command, and the first usually settles it.
    Dir table = port.child("pkeys");
    boolean usual = table != null && Values.number(table, "0").equals(OptionalInt.of(FULL_DEFAULT));
    return new PortAddressing(
        Values.number(port, "sm_sl").orElse(0) & 0xf,
        usual
            ? List.of(new PartitionTable.Key(0, FULL_DEFAULT))
            : ImmutableList.copyOf(GidReader.partitionKeys(port)));
  }
}
