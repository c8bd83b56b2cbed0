package io.rdmamap.spark;

import com.google.common.collect.Lists;
import com.google.common.collect.Ordering;
import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import io.rdmamap.device.PortId;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.Rails;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.api.resource.ResourceDiscoveryPlugin;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.resource.ResourceRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For {@code spark.resources.discoveryPlugin}: the resource {@code rdma}, whose addresses are the
 * host's usable rails, such as {@code mlx5_0/1}. Spark asks once, as a worker or executor starts.
 */
public final class RdmaDiscovery implements ResourceDiscoveryPlugin {
  private static final Logger LOG = LoggerFactory.getLogger(RdmaDiscovery.class);

  /** This executor's addresses in the order in which to use them, if it found them itself. */
  private static volatile List<String> inTurn = List.of();

  /** For Spark to call. */
  public RdmaDiscovery() {}

  @Override
  public Optional<ResourceInformation> discoverResource(ResourceRequest request, SparkConf conf) {
    if (!request.id().resourceName().equals(Settings.RESOURCE)) {
      return Optional.empty();
    }
    Settings settings = Settings.of(conf);
    Rails rails = settings.rails(settings.host());
    rails.inventory().problems().forEach(problem -> LOG.warn("Could not read {}", problem));
    List<PortId> usable = rails.usable();
    for (PortUse use : rails.uses()) {
      if (use.purpose() != PortUse.Purpose.SHARED && !usable.contains(use.portId())) {
        LOG.info("Leaving out {}: {}", use.portId(), use.reason());
      }
    }
    List<String> addresses = Lists.transform(usable, PortId::toString);
    if (request.id().componentName().equals("spark.executor")) {
      addresses = share(addresses, request.amount(), conf.get("spark.executor.id", ""));
      inTurn = addresses;
    }
    return Optional.of(
        new ResourceInformation(Settings.RESOURCE, addresses.toArray(String[]::new)));
  }

  /**
   * On YARN and Kubernetes each executor finds the rails itself and hands them out from the first.
   * So each takes only as many as it asked for, from a place that its number gives.
   */
  static List<String> share(List<String> rails, long amount, String executor) {
    int count = (int) Math.min(Math.max(1, amount), rails.size());
    Integer number = Ints.tryParse(executor);
    if (number == null || rails.size() < 2) {
      return rails;
    }
    int step = count == rails.size() ? 1 : count;
    int places = IntMath.divide(rails.size(), step, RoundingMode.CEILING);
    // Executors are dealt to hosts in turn, so the numbers on one host may be equal modulo the
    // places. The sum of their digits in that base is not.
    int place = 0;
    for (int rest = Math.max(0, number - 1); rest > 0; rest /= places) {
      place += rest % places;
    }
    List<String> rotated = new ArrayList<>(rails);
    Collections.rotate(rotated, -(place % places) * step);
    return List.copyOf(rotated.subList(0, count));
  }

  static PortId portOf(String address) {
    return portOf(address, inTurn);
  }

  /** Spark sorts the addresses, so the nth in its order stands for the nth in this executor's. */
  static PortId portOf(String address, List<String> own) {
    int index = Ordering.natural().sortedCopy(own).indexOf(address);
    return PortId.parse(index < 0 ? address : own.get(index));
  }
}
