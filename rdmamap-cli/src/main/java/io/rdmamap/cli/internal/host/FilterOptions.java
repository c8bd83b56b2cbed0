package io.rdmamap.cli.internal.host;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.placement.NcclIbHca;
import io.rdmamap.placement.UcxNetDevices;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose devices and ports. A port must pass all that are given. */
final class FilterOptions {
  @Option(
      names = {"-d", "--device"},
      paramLabel = "NAME[:PORT]",
      description =
          "Look only at these devices or ports, or with a leading ^ at all others. Names are exact.")
  private List<String> devices = new ArrayList<>();

  @Option(
      names = "--nccl-ib-hca",
      paramLabel = "VALUE",
      description = "Look only at what this value of NCCL_IB_HCA selects.")
  private @Nullable String nccl;

  @Option(
      names = "--ucx-net-devices",
      paramLabel = "VALUE",
      description = "Look only at what this value of UCX_NET_DEVICES selects.")
  private @Nullable String ucx;

  @Option(
      names = "--link-layer",
      paramLabel = "NAME",
      description = "Look only at InfiniBand, Ethernet or EFA ports.")
  private @Nullable String linkLayer;

  @Option(
      names = "--min-rate",
      paramLabel = "GBPS",
      description = "Look only at ports whose rate is at least this, in Gb/s.")
  private @Nullable String minRate;

  /**
   * Returns the host with the filter applied, after checking that what --device asks for exists.
   */
  RdmaHost narrow(RdmaHost host) {
    DeviceFilter filter = host.filter().and(named(host));
    filter = nccl == null ? filter : filter.and(NcclIbHca.parse(nccl));
    filter = ucx == null ? filter : filter.and(UcxNetDevices.parse(ucx));
    filter = linkLayer == null ? filter : filter.and(DeviceFilter.linkLayer(layer(linkLayer)));
    if (minRate != null) {
      filter = filter.and(DeviceFilter.rateAtLeast(ExpectationOptions.bitsPerSecond(minRate)));
    }
    return filter.equals(host.filter()) ? host : host.toBuilder().filter(filter).build();
  }

  private static LinkLayer layer(String text) {
    return switch (Ascii.toLowerCase(text.strip())) {
      case "infiniband", "ib" -> LinkLayer.INFINIBAND;
      case "ethernet", "eth" -> LinkLayer.ETHERNET;
      case "efa", "unspecified" -> LinkLayer.UNSPECIFIED;
      default ->
          throw new IllegalArgumentException(
              "--link-layer is InfiniBand, Ethernet or EFA, not \"" + text + "\"");
    };
  }

  private DeviceFilter named(RdmaHost host) {
    List<DeviceFilter.Term> kept = new ArrayList<>();
    List<DeviceFilter.Term> excluded = new ArrayList<>();
    for (String value : devices) {
      boolean excluding = value.strip().startsWith("^");
      String list = value.strip().replaceFirst("^\\^?=?", "");
      List<String> items = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(list);
      checkArgument(!items.isEmpty(), "--device needs a name, not \"%s\"", value);
      List<String> names = host.deviceNames();
      for (String item : items) {
        checkArgument(
            !item.startsWith("^") && !item.startsWith("="),
            "--device: the %s at position %s of \"%s\" is out of place: the order is ^, =, names",
            item.charAt(0),
            value.lastIndexOf(item) + 1,
            value);
        // One exclusion serves a whole fleet, so what it names need not exist here.
        (excluding ? excluded : kept).add(term(item, names, !excluding, host));
      }
    }
    DeviceFilter filter = kept.isEmpty() ? DeviceFilter.all() : DeviceFilter.only(kept);
    return excluded.isEmpty() ? filter : filter.and(DeviceFilter.except(excluded));
  }

  private static DeviceFilter.Term term(
      String item, List<String> names, boolean mustExist, RdmaHost host) {
    if (names.contains(item) || CharMatcher.anyOf(":/").matchesNoneOf(item)) {
      checkArgument(
          !mustExist || names.contains(item),
          "no device %s: %s%s",
          item,
          names.isEmpty() ? "there are none" : "the devices are " + String.join(", ", names),
          names.stream().anyMatch(name -> name.startsWith(item))
              ? "; --nccl-ib-hca takes a prefix"
              : "");
      return DeviceFilter.Term.named(item);
    }
    PortId port = PortId.parse(item.replaceFirst("^([^:]+:\\d+)(:\\d*){1,2}$", "$1"));
    if (mustExist) {
      Answer<List<PortId>> ports = Answer.of(host, RdmaHost::portIds);
      if (!ports.value().contains(port)
          && ports.problems().stream().noneMatch(p -> p.affects(port, Problem.Aspect.PORTS))) {
        throw port.notAmong(ports.value());
      }
    }
    return DeviceFilter.Term.named(port.device()).port(port.number());
  }
}
