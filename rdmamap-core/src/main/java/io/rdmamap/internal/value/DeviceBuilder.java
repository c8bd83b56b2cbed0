package io.rdmamap.internal.value;

import com.google.auto.value.AutoBuilder;
import com.google.common.collect.ImmutableList;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.Guid;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Builds an {@link RdmaDevice}. A null argument means that the property is absent. */
@AutoBuilder(ofClass = RdmaDevice.class)
public interface DeviceBuilder {
  /** Starts a device of which only the name is known. */
  static DeviceBuilder of(String name) {
    return new AutoBuilder_DeviceBuilder()
        .name(name)
        .nodeType(NodeType.UNKNOWN)
        .besideGpu(false)
        .ports(ImmutableList.of())
        .charDevices(ImmutableList.of());
  }

  static DeviceBuilder from(RdmaDevice value) {
    return new AutoBuilder_DeviceBuilder(value);
  }

  DeviceBuilder name(String name);

  DeviceBuilder nodeType(NodeType type);

  DeviceBuilder nodeGuid(@Nullable Guid guid);

  DeviceBuilder systemImageGuid(@Nullable Guid guid);

  DeviceBuilder description(@Nullable String description);

  DeviceBuilder firmwareVersion(@Nullable String version);

  DeviceBuilder boardId(@Nullable String id);

  DeviceBuilder hcaType(@Nullable String type);

  DeviceBuilder hardwareRevision(@Nullable String revision);

  DeviceBuilder driver(@Nullable String driver);

  DeviceBuilder pciFunction(@Nullable PciFunction function);

  DeviceBuilder besideGpu(boolean beside);

  DeviceBuilder auxiliaryId(@Nullable String id);

  DeviceBuilder subFunctionNumber(OptionalInt number);

  DeviceBuilder ports(Iterable<RdmaPort> ports);

  DeviceBuilder charDevices(Iterable<CharDevice> devices);

  RdmaDevice build();
}
