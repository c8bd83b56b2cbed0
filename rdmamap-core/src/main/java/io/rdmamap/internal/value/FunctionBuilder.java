package io.rdmamap.internal.value;

import com.google.auto.value.AutoBuilder;
import com.google.common.collect.ImmutableList;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Builds a {@link PciFunction}. A null argument means that the property is absent. */
@AutoBuilder(ofClass = PciFunction.class)
public interface FunctionBuilder {
  /** Starts a function of which only the address is known. */
  static FunctionBuilder of(PciAddress address) {
    return new AutoBuilder_FunctionBuilder()
        .address(address)
        .bridges(ImmutableList.of())
        .innerBridges(ImmutableList.of())
        .localCpus(ImmutableList.of())
        .virtualFunctions(ImmutableList.of());
  }

  FunctionBuilder address(PciAddress address);

  FunctionBuilder vendorId(OptionalInt id);

  FunctionBuilder deviceId(OptionalInt id);

  FunctionBuilder subsystemVendorId(OptionalInt id);

  FunctionBuilder subsystemDeviceId(OptionalInt id);

  FunctionBuilder driver(@Nullable String driver);

  FunctionBuilder numaNode(OptionalInt node);

  FunctionBuilder localCpus(Iterable<Integer> cpus);

  FunctionBuilder hostBridge(@Nullable String name);

  FunctionBuilder bridges(Iterable<PciAddress> bridges);

  FunctionBuilder innerBridges(Iterable<PciAddress> bridges);

  FunctionBuilder currentLink(@Nullable PciLink link);

  FunctionBuilder maximumLink(@Nullable PciLink link);

  FunctionBuilder physicalFunction(@Nullable PciAddress address);

  FunctionBuilder virtualFunctions(Iterable<PciAddress> addresses);

  FunctionBuilder virtualFunctionIndex(OptionalInt index);

  PciFunction build();
}
