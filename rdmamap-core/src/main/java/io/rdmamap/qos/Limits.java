package io.rdmamap.qos;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedSet;

/** The ranges of the fields in Ethernet's and IP's headers. */
final class Limits {
  private Limits() {}

  static void priority(int priority) {
    checkArgument(priority >= 0 && priority <= 7, "a priority is 0 to 7, not %s", priority);
  }

  static ImmutableSortedSet<Integer> priorities(Iterable<Integer> priorities) {
    priorities.forEach(Limits::priority);
    return ImmutableSortedSet.copyOf(priorities);
  }

  static void dscp(int dscp) {
    checkArgument(dscp >= 0 && dscp <= 63, "a DSCP is 0 to 63, not %s", dscp);
  }

  static void trafficClass(int value) {
    checkArgument(value >= 0 && value <= 255, "a traffic class is 0 to 255, not %s", value);
  }
}
