package io.rdmamap.testkit.fabric;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rdmamap.device.Guid;
import io.rdmamap.testkit.FakeDevice;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An adapter or a switch of a {@link FakeFabric}. */
public final class FakeNode {
  /** Which counters a node's performance agent has. */
  public enum Counters {
    /** Only those of 32 bits or fewer. A switch does not sum its ports. */
    BASIC,
    /** Traffic in 64 bits. Nodes start so. */
    EXTENDED,
    /** Errors in 64 bits too. */
    EXTENDED_ERRORS
  }

  /** The fake host that an adapter is in. */
  record Home(Member member, FakeDevice device) {}

  final FakeFabric fabric;
  final boolean isSwitch;
  private final FakeNodePort[] ports;
  private volatile long guid;
  String description;
  @Nullable Home home;
  Counters counters = Counters.EXTENDED;
  boolean silent;

  FakeNode(FakeFabric fabric, long guid, String description, int count, boolean isSwitch) {
    checkArgument(count >= 1 && count <= 254, "a node has from 1 to 254 ports, not %s", count);
    this.fabric = fabric;
    this.guid = guid;
    this.isSwitch = isSwitch;
    this.description = checked(description);
    this.ports =
        IntStream.rangeClosed(0, count)
            .mapToObj(number -> new FakeNodePort(this, number))
            .toArray(FakeNodePort[]::new);
  }

  private static String checked(String description) {
    checkArgument(description.getBytes(UTF_8).length <= 64, "over 64 bytes: %s", description);
    return description;
  }

  /** Returns the node GUID. The GUID of one of several ports is this plus the port's number. */
  public Guid guid() {
    return new Guid(guid);
  }

  /** Returns a port: from 1, or 0 for a switch's own, which has its LID. */
  public FakeNodePort port(int number) {
    checkArgument(
        number >= (isSwitch ? 0 : 1) && number <= portCount(), "%s has no port %s", this, number);
    return ports[number];
  }

  int portCount() {
    return ports.length - 1;
  }

  /** Changes the description, which can have 64 bytes. */
  public FakeNode describe(String text) {
    return change(() -> description = checked(text));
  }

  /** Puts other hardware in its place: it has the same cables and LIDs, and this GUID. */
  public FakeNode replaceWith(Guid other) {
    checkState(home == null, "%s is in a fake host", this);
    return change(() -> guid = other.bits());
  }

  public FakeNode counters(Counters kind) {
    return change(() -> counters = requireNonNull(kind));
  }

  /** Sets whether it ignores requests for counters. Its links stay up, and it stays listed. */
  public FakeNode silent(boolean isSilent) {
    return change(() -> silent = isSilent);
  }

  /** Sets whether the manager of this switch's subnet runs. Without it, the LIDs still work. */
  public FakeNode managerRunning(boolean running) {
    return change(() -> subnet().running = running);
  }

  /** Makes the administrator of this switch's subnet answer so many requests with "busy". */
  public FakeNode managerBusyFor(int requests) {
    return change(() -> subnet().busyFor = requests);
  }

  /**
   * Makes the administrator of this switch's subnet ignore queries that lack this key, as a
   * hardened one does. With 0, as at first, it wants none.
   */
  public FakeNode managerKey(long key) {
    return change(() -> subnet().key = key);
  }

  private SubnetState subnet() {
    checkState(isSwitch, "%s is not a switch", this);
    return requireNonNull(ports[0].subnet);
  }

  private FakeNode change(Runnable change) {
    fabric.change(change);
    return this;
  }

  @Override
  public String toString() {
    return description;
  }
}
