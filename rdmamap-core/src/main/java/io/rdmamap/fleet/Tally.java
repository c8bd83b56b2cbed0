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

  boolean isOdd(String value) {
    return !value.equals(usual) && !isCommon(hosts.count(value), hosts.count(usual));
  }

  boolean hasMany(String value) {
    return hosts.count(value) >= MANY;
  }

  /** Returns whether so many hosts agree that they are a second way, not an exception. */
  private static boolean isCommon(int hosts, int usual) {
    return hosts >= 3 ? 2 * hosts >= usual : hosts == 2 && usual <= 2;
  }
}
