package io.rdmamap.testkit.internal.sysfs;

import static com.google.common.base.Preconditions.checkState;

import io.rdmamap.testkit.internal.fs.Failure;
import io.rdmamap.testkit.internal.fs.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A port's GID table, kept as the kernel keeps it: first free slot, and no renumbering. */
public record GidTable(Node gids, Node types, Node netdevs) {
  public GidTable(Node port) {
    this(port.at("gids"), port.at("gid_attrs/types"), port.at("gid_attrs/ndevs"));
  }

  /** Writes a table whose first slots hold the default GID, once for each type. */
  public void create(int slots, String defaultGid, List<String> gidTypes, @Nullable String netdev) {
    gids.create();
    types.create();
    netdevs.create();
    for (int slot = 0; slot < slots; slot++) {
      if (slot < gidTypes.size()) {
        set(Integer.toString(slot), defaultGid, gidTypes.get(slot), netdev);
      } else {
        clear(Integer.toString(slot));
      }
    }
  }

  /** The netdev of the default GID. */
  public Optional<String> netdev() {
    return netdevs.at("0").text().filter(name -> !name.isEmpty());
  }

  /** Whether addresses become GIDs here. An iWARP port has a netdev too, but one fixed GID. */
  public boolean isRoce() {
    return netdev().isPresent() && gids.text("0").startsWith("fe80:");
  }

  public void add(String gid, String netdev) {
    if (!slotsOf(gid, netdev).isEmpty()) {
      return;
    }
    List<String> wanted = new ArrayList<>();
    for (String slot : slotsOf(gids.text("0"), netdevs.text("0"))) {
      types.at(slot).text().ifPresent(wanted::add);
    }
    Map<String, String> free = new HashMap<>();
    for (int slot = 0; free.size() < wanted.size(); slot++) {
      String name = Integer.toString(slot);
      checkState(gids.at(name).exists(), "%s has no room for an address of %s", gids, netdev);
      if (gids.text(name).equals(Spelling.NO_GID)) {
        free.put(name, wanted.get(free.size()));
      }
    }
    free.forEach((slot, type) -> set(slot, gid, type, netdev));
  }

  /** Empties the slots of an address, and says whether it had any. Default GIDs stay. */
  public boolean remove(String gid, String netdev) {
    List<String> slots = slotsOf(gid, netdev);
    if (!slots.contains("0")) {
      slots.forEach(this::clear);
    }
    return !slots.isEmpty();
  }

  public void clear() {
    gids.children().forEach(slot -> clear(slot.name()));
  }

  private List<String> slotsOf(String gid, String netdev) {
    return gids.children().stream()
        .map(Node::name)
        .filter(slot -> gids.text(slot).equals(gid) && netdevs.text(slot).equals(netdev))
        .toList();
  }

  private void set(String slot, String gid, String type, @Nullable String netdev) {
    gids.put(slot, gid);
    types.put(slot, type);
    if (netdev == null) {
      netdevs.putError(slot, Failure.EINVAL);
    } else {
      netdevs.put(slot, netdev);
    }
  }

  private void clear(String slot) {
    gids.put(slot, Spelling.NO_GID);
    types.putError(slot, Failure.EINVAL);
    netdevs.putError(slot, Failure.EINVAL);
  }
}
