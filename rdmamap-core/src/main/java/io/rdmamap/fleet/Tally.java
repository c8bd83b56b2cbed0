package io.rdmamap.fleet;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;

/** How many hosts have each value of one property. */
final class Tally {
  /** So many hosts are not alike by accident. */
  static final int MANY = 10;

  private final Multiset<String> hosts = LinkedHashMultiset.create();
  private String usual = "";

  void add(String value, int count) {
    hosts.add(value, count);
    if (hosts.count(value) > hosts.count(usual)) {
      usual = value;
    }
  }

  /** Returns the commonest value; of several, the one that got there first. */
  String usual() {
    return usual;
  }

  /** Returns whether the hosts with a value other than the usual are too few to be a second way. */
  boolean isOdd(String value) {
    int these = hosts.count(value);
    int most = hosts.count(usual);
    return these >= 3 ? 2 * these < most : these != 2 || most > 2;
  }

  boolean hasMany(String value) {
    return hosts.count(value) >= MANY;
  }
}
