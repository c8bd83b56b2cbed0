package io.rdmamap.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that choose devices and ports. */
final class FilterOptions {
  @Option(
      names = {"-d", "--device"},
      paramLabel = "NAME[:PORT]",
      split = ",",
      description = "Look only at these devices or ports.")
  private List<String> devices = new ArrayList<>();

  /** Returns the host with the filter applied, after checking that all that it names exists. */
  RdmaHost narrow(RdmaHost host) {
    if (devices.isEmpty()) {
      return host;
    }
    List<String> names = host.deviceNames();
    List<DeviceFilter.Term> terms = new ArrayList<>();
    for (String device : devices) {
      if (names.contains(device)) {
        terms.add(DeviceFilter.Term.named(device));
        continue;
      }
      checkArgument(
          CharMatcher.anyOf(":/").matchesAnyOf(device),
          "no device %s: %s",
          device,
          names.isEmpty() ? "there are none" : "the devices are " + String.join(", ", names));
      PortId port = PortId.parse(device);
      if (!host.portIds().contains(port)) {
        throw port.notAmong(host.portIds());
      }
      terms.add(DeviceFilter.Term.named(port.device()).port(port.number()));
    }
    return host.toBuilder().filter(host.filter().and(DeviceFilter.only(terms))).build();
  }
}
