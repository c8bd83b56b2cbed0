package io.rdmamap.testkit.fabric;

import static com.google.common.base.Preconditions.checkState;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One subnet's LIDs, and which of them its manager can reach. Guarded by the fabric's lock. */
final class SubnetState {
  static final int MANAGER_LID = 1;

  /** Fake hosts number their ports from 2, and keep those LIDs where they can. */
  private static final int FIRST_GIVEN_LID = 100;

  final SortedMap<Integer, FakeNodePort> byLid = new TreeMap<>();
  boolean running = true;
  int busyFor;
  long key;
  private int nextLid = FIRST_GIVEN_LID;
  private @Nullable Set<FakeNode> routed;

  void admit(FakeNodePort port, int wishedLid) {
    int lid = byLid.isEmpty() ? MANAGER_LID : wishedLid;
    while (lid == 0 || byLid.containsKey(lid)) {
      checkState(nextLid < 0xc000, "the subnet has no LID left");
      lid = nextLid++;
    }
    port.subnet = this;
    port.lid = lid;
    byLid.put(lid, port);
    forgetRoutes();
  }

  void forgetRoutes() {
    routed = null;
  }

  boolean reaches(FakeNodePort port) {
    FakeNodePort peer = port.peer;
    return port.node.isSwitch
        ? switches().contains(port.node)
        : peer != null && switches().contains(peer.node) && port.hasLink();
  }

  private Set<FakeNode> switches() {
    if (routed == null) {
      Set<FakeNode> found = new HashSet<>();
      Deque<FakeNode> next = new ArrayDeque<>();
      next.add(byLid.values().iterator().next().node);
      while (!next.isEmpty()) {
        FakeNode node = next.remove();
        if (node.isSwitch && found.add(node)) {
          for (int number = 1; number <= node.portCount(); number++) {
            FakeNodePort peer = node.port(number).peer;
            if (peer != null) {
              next.add(peer.node);
            }
          }
        }
      }
      routed = found;
    }
    return routed;
  }
}
