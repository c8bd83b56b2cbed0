package io.rdmamap.testkit.fabric;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import com.google.common.primitives.UnsignedLongs;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PortId;
import io.rdmamap.testkit.FakePort;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A port of a {@link FakeNode}. */
public final class FakeNodePort {
  private static final LinkRate NDR = LinkRate.parse("400 Gb/sec (4X NDR)");

  final FakeNode node;
  final int number;
  @Nullable SubnetState subnet;
  @Nullable FakeNodePort peer;
  int lid;
  double loss;
  private List<Integer> keys = List.of(0xffff);
  private @Nullable LinkRate best;
  private @Nullable LinkRate degraded;
  private long @Nullable [] counters;

  FakeNodePort(FakeNode node, int number) {
    this.node = node;
    this.number = number;
  }

  /** Returns the port's name in the library. */
  public PortId id() {
    return new PortId(node.guid().toString(), number);
  }

  /** Returns the LID, which a switch's ports share; 0 for a port that was never connected. */
  public int lid() {
    synchronized (node.fabric.lock) {
      return address().lid;
    }
  }

  FakeNodePort address() {
    return node.isSwitch ? node.port(0) : this;
  }

  /** Cables this free port to another. At least one is a switch's, and both are in one subnet. */
  public FakeNodePort connect(FakeNodePort other) {
    if (!other.node.isSwitch) {
      checkArgument(node.isSwitch, "one of %s and %s must be a switch's", this, other);
      other.connect(this);
      return this;
    }
    return change(
        () -> {
          SubnetState joined = requireNonNull(other.address().subnet);
          boolean external = number != 0 && other.number != 0;
          checkArgument(external && !equals(other), "%s cannot go to %s", this, other);
          checkState(peer == null && other.peer == null, "%s or %s has a cable", this, other);
          checkArgument(
              node.fabric.equals(other.node.fabric)
                  && (address().subnet == null || joined.equals(address().subnet)),
              "%s and %s are in different subnets",
              this,
              other);
          peer = other;
          other.peer = this;
          if (address().subnet == null) {
            joined.admit(this, own("lid").map(Integer::decode).orElse(0));
            setOwn("lid", "0x" + Integer.toHexString(lid));
          } else {
            local().ifPresent(FakePort::linkUp);
          }
        });
  }

  /** Pulls the cable out. Both ends count that in {@code link_downed}. */
  public FakeNodePort pull() {
    return change(
        () -> {
          for (FakeNodePort end : ends()) {
            end.peer = null;
            end.degraded = null;
            end.local()
                .ifPresentOrElse(FakePort::linkDown, () -> end.advanceCounter("link_downed", 1));
          }
        });
  }

  private List<FakeNodePort> ends() {
    checkState(peer != null, "%s has no cable", this);
    return List.of(this, peer);
  }

  /** Sets the best that this port can do, such as {@code 100 Gb/sec (4X EDR)}. At first, 4X NDR. */
  public FakeNodePort supports(String rate) {
    return change(() -> best = Administrator.checked(rate));
  }

  /** Makes the link run at this rate, whatever its ends can do, until the cable is pulled. */
  public FakeNodePort runAt(String rate) {
    return change(
        () -> {
          for (FakeNodePort end : ends()) {
            end.best = end.best();
            end.degraded = Administrator.checked(rate);
            end.local().ifPresent(port -> port.rate(rate));
          }
        });
  }

  /** Loses this share, from 0 to 1, of the requests to or from this port's LID. It is seeded. */
  public FakeNodePort lose(double share) {
    checkArgument(share >= 0 && share <= 1, "a share is from 0 to 1, not %s", share);
    return change(() -> address().loss = share);
  }

  /**
   * Sets the P_Key table from slot 0 on; at first, {@code 0xffff}. A switch's ports share one. As
   * under opensm, ports see and reach each other only in a partition of which one is a full member,
   * which has the bit {@code 0x8000}. A tenant has, say, {@code 0x7fff, 0x8001}.
   */
  public FakeNodePort partitionKeys(int... table) {
    List<Integer> given = List.copyOf(Ints.asList(table));
    checkArgument(
        given.stream().allMatch(key -> key >>> 16 == 0), "a P_Key has 16 bits: %s", given);
    return change(
        () -> {
          for (int i = 0; i < Math.max(keys.size(), table.length); i++) {
            setOwn("pkeys/" + i, String.format("0x%04x", i < table.length ? table[i] : 0));
          }
          address().keys = given;
        });
  }

  /** Returns whether a packet with the key in this slot is let in by another port. */
  boolean reaches(FakeNodePort other, int slot) {
    int key = slot < address().keys.size() ? address().keys.get(slot) : 0;
    for (int theirs : other.address().keys) {
      if ((key & 0x7fff) != 0 && ((key ^ theirs) & 0x7fff) == 0 && (key | theirs) >= 0x8000) {
        return true;
      }
    }
    return false;
  }

  /** Returns the first key with which it reaches another port, or 0. */
  int keyFor(FakeNodePort other) {
    for (int slot = 0; slot < address().keys.size(); slot++) {
      if (reaches(other, slot)) {
        return address().keys.get(slot);
      }
    }
    return 0;
  }

  boolean sees(FakeNodePort other) {
    return address().equals(other.address()) || keyFor(other) != 0;
  }

  /** Sets a counter by its name in sysfs. A narrow field shows its ceiling at most. */
  public FakeNodePort setCounter(String name, long value) {
    int index = PerformanceAgent.indexOf(name);
    synchronized (node.fabric.lock) {
      if (local().isPresent()) {
        local().get().setCounter("counters/" + name, value);
      } else {
        counters = counters != null ? counters : new long[PerformanceAgent.NAMES.size()];
        counters[index] = value;
      }
    }
    return this;
  }

  public FakeNodePort advanceCounter(String name, long amount) {
    synchronized (node.fabric.lock) {
      return setCounter(name, counter(PerformanceAgent.indexOf(name)) + amount);
    }
  }

  long counter(int index) {
    if (node.home != null) {
      String text = own("counters/" + PerformanceAgent.NAMES.get(index)).orElse("");
      return text.matches("[0-9]{1,20}") ? UnsignedLongs.parseUnsignedLong(text) : 0;
    }
    return counters == null ? 0 : counters[index];
  }

  boolean hasCounted() {
    return counters != null || node.home != null;
  }

  boolean hasLink() {
    return peer != null && isSwitchedOn() && peer.isSwitchedOn();
  }

  private boolean isSwitchedOn() {
    return node.home == null || own("state").filter("4: ACTIVE"::equals).isPresent();
  }

  LinkRate best() {
    return best != null ? best : own("rate").map(LinkRate::parse).orElse(NDR);
  }

  LinkRate rate() {
    if (degraded != null) {
      return degraded;
    }
    LinkRate theirs = peer == null ? best() : peer.best();
    return theirs.bitsPerSecond() < best().bitsPerSecond() ? theirs : best();
  }

  private Optional<FakePort> local() {
    return Optional.ofNullable(node.home).map(home -> home.device().port(number));
  }

  /** Returns a file of the port in its fake host, unless the port has gone. */
  private Optional<String> own(String file) {
    return Optional.ofNullable(node.home)
        .map(home -> home.member().read(pathOf(home, file)))
        .filter(text -> !text.isEmpty());
  }

  private void setOwn(String file, String value) {
    if (node.home != null) {
      node.home.member().host().file("/" + pathOf(node.home, file), value + "\n");
    }
  }

  private String pathOf(FakeNode.Home home, String file) {
    return "sys/class/infiniband/" + home.device().name() + "/ports/" + number + "/" + file;
  }

  private FakeNodePort change(Runnable change) {
    node.fabric.change(change);
    return this;
  }

  @Override
  public String toString() {
    return node + "/" + number;
  }
}
