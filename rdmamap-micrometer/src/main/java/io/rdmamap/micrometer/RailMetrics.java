package io.rdmamap.micrometer;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.rdmamap.micrometer.Metric.gauge;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.placement.Expectation;
import io.rdmamap.placement.Rails;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts the rails, from the devices as they were last described. Not thread-safe. */
final class RailMetrics {
  private static final Metric RAILS =
      gauge("rdma.rails", null, "Rails that have a port, whether or not it works.");
  private static final Metric LOST =
      gauge(
          "rdma.rails.lost",
          null,
          "Rails that have no port any more, as far as the PCI bus shows.");
  private static final Metric USABLE =
      gauge("rdma.rails.usable", null, "Rails that a job can use.");
  private static final Metric EXPECTED =
      gauge("rdma.rails.expected", null, "Rails that the host was declared to have.");

  private final RdmaHost host;
  private final Expectation expected;
  private final Map<String, Inventory> described = new HashMap<>();
  private @Nullable Rails rails;

  RailMetrics(RdmaHost host, Expectation expected) {
    this.host = host;
    this.expected = expected;
  }

  void update(RdmaDevice device, List<Problem> problems) {
    described.put(device.name(), Inventory.of(List.of(device), problems));
    rails = null;
  }

  /** Adds the counts, unless a device has never answered, so that its place is not known. */
  void add(List<DeviceCounters> devices, Set<String> silent, Readout readout) {
    addExpected(expected, readout);
    Set<String> names = devices.stream().map(DeviceCounters::name).collect(toImmutableSet());
    if (described.keySet().retainAll(names)) {
      rails = null;
    }
    if (described.size() < names.size()) {
      return;
    }
    if (rails == null) {
      List<Inventory> parts = names.stream().map(described::get).toList();
      Inventory inventory =
          Inventory.of(
              Iterables.concat(Lists.transform(parts, Inventory::devices)),
              Iterables.concat(Lists.transform(parts, Inventory::problems)));
      rails = host.rails(inventory, expected);
    }
    addCounts(rails, silent, readout);
  }

  static void addExpected(Expectation expected, Readout readout) {
    int declared = expected.count().orElse(expected.ports().size());
    if (declared > 0) {
      readout.put(EXPECTED, List.of(), declared);
    }
  }

  /** A rail that does not answer is not usable, but one that cannot be read may be no rail. */
  static void addCounts(Rails rails, Set<String> silent, Readout readout) {
    if (!rails.areInDoubt()) {
      readout.put(RAILS, List.of(), rails.all().size());
      readout.put(LOST, List.of(), rails.lost().size());
    }
    if (!rails.areInDoubt() || rails.inventory().problems().stream().anyMatch(Problem::isHang)) {
      long usable = rails.usable().stream().filter(id -> !silent.contains(id.device())).count();
      readout.put(USABLE, List.of(), (double) usable);
    }
  }
}
