package io.rdmamap.watch;

import java.util.HashSet;
import java.util.Set;

/** What one turn has to do. Every turn also notices devices that came, went or were renamed. */
final class Agenda {
  /** Past this many pushed names, reading everything is no dearer, and needs no memory. */
  private static final int MOST_NAMES = 4096;

  /** Read each port's state. */
  boolean states;

  /** Read each active port's count of lost links too. */
  boolean losses;

  /** Read again the devices that changed a moment ago. */
  boolean followUp;

  /** Read every device in full. */
  boolean everything;

  final Set<String> devices = new HashSet<>();
  final Set<String> netdevs = new HashSet<>();

  void add(Set<String> names, String name) {
    if (names.size() < MOST_NAMES) {
      names.add(name);
    } else {
      everything = true;
    }
  }
}
