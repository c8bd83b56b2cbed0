package io.rdmamap.testkit.fabric;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import java.util.ArrayList;
import java.util.List;

/** Ready-made fabrics. */
final class Layouts {
  private static final int HALF = 32;
  private static final int SPINES = 16;
  private static final int LEAVES_IN_A_POD = 32;
  private static final int NEIGHBOURS = 3;

  private Layouts() {}

  static FakeFabric fatTree(int hosts) {
    checkArgument(hosts >= 1 && hosts <= 40_000, "from 1 to 40,000 hosts, not %s", hosts);
    FakeFabric fabric = FakeFabric.create();
    int leaves = (hosts + HALF - 1) / HALF;
    List<FakeNode> spines = new ArrayList<>();
    for (int l = 0; l < leaves; l++) {
      FakeNode leaf = fabric.addSwitch("leaf" + (l + 1), 2 * HALF + 1);
      for (int h = l * HALF; h < Math.min(hosts, (l + 1) * HALF); h++) {
        FakeNode host = fabric.addAdapter("host" + (h + 1) + " mlx5_0", 1);
        host.port(1).connect(leaf.port(h % HALF + 1));
      }
      while (spines.size() < (l / LEAVES_IN_A_POD + 1) * SPINES) {
        spines.add(fabric.addSwitch("spine" + (spines.size() + 1), 2 * LEAVES_IN_A_POD + 1));
      }
      for (int up = 0; up < HALF; up++) {
        FakeNode spine = spines.get(l / LEAVES_IN_A_POD * SPINES + up / 2);
        leaf.port(HALF + 1 + up).connect(spine.port(2 * (l % LEAVES_IN_A_POD) + 1 + up % 2));
      }
    }
    int pods = spines.size() / SPINES;
    for (int c = 0; pods > 1 && c < SPINES; c++) {
      FakeNode core = fabric.addSwitch("core" + (c + 1), pods);
      for (int pod = 0; pod < pods; pod++) {
        core.port(pod + 1).connect(spines.get(pod * SPINES + c).port(2 * LEAVES_IN_A_POD + 1));
      }
    }
    return fabric;
  }

  /** Gives each InfiniBand port of a host a leaf, which it shares with that rail of three peers. */
  static FakeFabric around(Member member) {
    FakeFabric fabric = FakeFabric.create();
    member.joinTo(fabric);
    List<FakeNode> leaves = new ArrayList<>();
    for (RdmaDevice device : member.infiniBandDevices()) {
      boolean hasNoCable =
          device.ports().stream()
              .allMatch(port -> port.role() == PortRole.VIRTUAL_FUNCTION || port.role().isView());
      if (hasNoCable || device.nodeGuid().filter(guid -> !guid.isZero()).isEmpty()) {
        continue;
      }
      int ports = device.ports().size();
      List<FakeNode> adapters = new ArrayList<>(List.of(fabric.join(member, device)));
      for (int peer = 2; peer <= NEIGHBOURS + 1; peer++) {
        // A host of a fleet may itself have one of these names, and then leaves the first free.
        String host = "node0" + peer;
        boolean taken = device.description().orElse("").startsWith(host + " ");
        adapters.add(fabric.addAdapter((taken ? "node01" : host) + " " + device.name(), ports));
      }
      for (int port = 1; port <= ports; port++) {
        FakeNode leaf = fabric.addSwitch("leaf" + (leaves.size() + 1), 8);
        leaves.add(leaf);
        for (int i = 0; i < adapters.size(); i++) {
          adapters.get(i).port(port).connect(leaf.port(i + 1));
        }
      }
    }
    for (int s = 1; s <= 2 && !leaves.isEmpty(); s++) {
      FakeNode spine = fabric.addSwitch("spine" + s, Math.min(leaves.size(), 254));
      for (int l = 0; l < spine.portCount(); l++) {
        leaves.get(l).port(6 + s).connect(spine.port(l + 1));
      }
    }
    return fabric;
  }
}
