package io.rdmamap.job;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Traffic;
import io.rdmamap.device.PortId;
import java.time.Duration;

/**
 * What a lease's ports have counted since it began. A port counts all who use it.
 *
 * @param elapsed how long the lease has been open, or was
 * @param traffic bytes and packets. One that no port counts has no number.
 * @param errors how much each error counter rose, for those that did, by a name such as {@code
 *     symbol_error} or {@code cm_tx_retries/req}
 * @param sharedPorts the ports that another lease had at the same time, and whose counts include
 *     that job's
 * @param gaps why the true counts may be higher, for people
 */
public record Usage(
    Duration elapsed,
    Traffic<Reading> traffic,
    ImmutableMap<String, Long> errors,
    ImmutableList<PortId> sharedPorts,
    ImmutableList<String> gaps) {

  /** Returns whether nothing is known to have gone uncounted. */
  public boolean isComplete() {
    return gaps.isEmpty();
  }
}
