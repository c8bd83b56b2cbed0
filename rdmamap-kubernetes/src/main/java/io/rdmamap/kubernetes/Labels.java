package io.rdmamap.kubernetes;

import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableSortedMap;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.Problem.Aspect;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.health.HealthReport;
import io.rdmamap.placement.Rails;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Describes a node by its rails. A label that rests on something unread is left out. */
final class Labels {
  private static final Set<Aspect> DECIDE_NO_RAIL =
      EnumSet.of(Aspect.IDENTITY, Aspect.PARTITIONS, Aspect.SUBNET);

  private final Map<String, String> labels = new TreeMap<>();

  private Labels() {}

  static ImmutableSortedMap<String, String> of(
      Rails rails, @Nullable HealthReport health, Map<PortId, Guid> leaves) {
    Inventory inventory = rails.inventory();
    Labels all = new Labels();
    boolean any = !rails.uses().isEmpty();
    if (any || !rails.areInDoubt()) {
      all.put("present", any);
    }
    if (health != null) {
      all.put("health", health.verdict());
    }
    if (inventory.problems().stream().allMatch(each -> decidesNoRail(each, inventory, rails))) {
      all.describe(inventory, rails, leaves);
    }
    return ImmutableSortedMap.copyOf(all.labels);
  }

  /** One more GID would change nothing for a port that has one to connect with. */
  private static boolean decidesNoRail(Problem problem, Inventory inventory, Rails rails) {
    boolean usable =
        problem
            .portId()
            .flatMap(inventory::port)
            .filter(port -> !port.gids().isEmpty())
            .flatMap(port -> rails.use(port.id()))
            .filter(use -> use.obstacle().isEmpty())
            .isPresent();
    return DECIDE_NO_RAIL.contains(problem.aspect())
        || (problem.aspect() == Aspect.GIDS && problem.item().isPresent() && usable);
  }

  private void describe(Inventory inventory, Rails rails, Map<PortId, Guid> leaves) {
    Function<PortId, RdmaDevice> device = id -> inventory.device(id.device()).orElseThrow();
    // By place, so that equal nodes number their rails alike whatever the devices are called.
    List<PortId> ids =
        rails.all().stream()
            .sorted(comparing(id -> device.apply(id).pciAddress().map(Object::toString).orElse("")))
            .toList();
    List<RdmaDevice> devices = ids.stream().map(device).toList();
    List<RdmaPort> ports = ids.stream().map(id -> inventory.port(id).orElseThrow()).toList();
    put("rails", ids.size());
    put("usable-rails", rails.usable().size());
    shared("driver", devices, RdmaDevice::driver);
    shared("board", devices, RdmaDevice::boardId);
    shared("firmware", devices, RdmaDevice::firmwareVersion);
    shared(
        "link-layer",
        ports,
        p -> Optional.of(p.linkLayer()).filter(l -> !l.equals(LinkLayer.UNKNOWN)));
    shared("mtu", ports, port -> port.derivedMtu().stream().boxed().findAny());

    List<RdmaPort> usable = ports.stream().filter(p -> rails.usable().contains(p.id())).toList();
    if (usable.stream().allMatch(port -> port.capacity().isPresent())) {
      usable.stream()
          .map(port -> BigDecimal.valueOf(port.capacity().getAsLong(), 9))
          .min(BigDecimal::compareTo)
          .ifPresent(least -> put("rate-gbps", least.stripTrailingZeros().toPlainString()));
    }
    for (int rail = 0; rail < ids.size(); rail++) {
      Guid leaf = leaves.get(ids.get(rail));
      if (leaf != null) {
        put(rail == 0 ? "leaf-switch" : "leaf-switch-" + rail, leaf.toString().replace(":", ""));
      }
    }
  }

  /** Sets the value that all the rails have, or {@code mixed}. */
  private <T> void shared(String name, List<T> rails, Function<T, Optional<?>> property) {
    List<Optional<?>> values = rails.stream().map(property).distinct().toList();
    if (values.stream().filter(Optional::isPresent).count() > 1) {
      put(name, "mixed");
    } else if (values.size() == 1) {
      values.get(0).ifPresent(value -> put(name, value));
    }
  }

  private void put(String name, Object value) {
    labels.put(Names.DOMAIN + "/" + name, Names.labelValue(value.toString()));
  }
}
