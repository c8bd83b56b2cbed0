package io.rdmamap.ethtool.internal;

import io.rdmamap.ethtool.internal.source.EthtoolSource;
import io.rdmamap.internal.cable.DriverStatistics;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.NullMarked;

/** Gives the reader of cables the counts that drivers keep only among their statistics. */
@NullMarked
public final class StatisticsForCables implements DriverStatistics {
  @Override
  public List<Map.Entry<String, Long>> of(String netdev) {
    return EthtoolSource.ioctl().statistics(netdev);
  }
}
