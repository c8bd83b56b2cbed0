package io.rdmamap.spark;

import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.Rails;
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

  /** For Spark to call. */
  public RdmaDiscovery() {}

  @Override
  public Optional<ResourceInformation> discoverResource(ResourceRequest request, SparkConf conf) {
    if (!request.id().resourceName().equals(Settings.RESOURCE)) {
      return Optional.empty();
    }
    Settings settings = Settings.of(conf);
    Inventory inventory = settings.host().inventory();
    inventory.problems().forEach(problem -> LOG.warn("Could not read {}", problem));
    Rails rails = Rails.of(inventory.devices(), settings.devices());
    List<PortId> usable = rails.usable();
    for (PortUse use : rails.uses()) {
      if (use.purpose() != PortUse.Purpose.SHARED && !usable.contains(use.portId())) {
        LOG.info("Leaving out {}: {}", use.portId(), use.reason());
      }
    }
    String[] addresses = usable.stream().map(PortId::toString).toArray(String[]::new);
    return Optional.of(new ResourceInformation(Settings.RESOURCE, addresses));
  }
}
