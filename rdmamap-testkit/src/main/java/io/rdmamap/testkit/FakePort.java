package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkNotNull;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.sysfs.CounterFiles;
import io.rdmamap.testkit.internal.sysfs.GidTable;
import io.rdmamap.testkit.internal.sysfs.LinkViews;
import io.rdmamap.testkit.internal.sysfs.TrafficMeter;
import io.rdmamap.testkit.internal.sysfs.Wear;
import io.rdmamap.testkit.internal.time.Accrual;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Changes one port of a {@link FakeHost}. It is thread-safe, and each call is one atomic change for
 * readers.
 *
 * <p>A counter is named by its file, as {@code symbol_error} or {@code out_of_buffer}, or with its
 * folder, as {@code cm_tx_retries/req}. Values are raw and unsigned: {@code port_rcv_data} counts
 * words of four bytes.
 */
public final class FakePort {
  private static final String ACTIVE = "4: ACTIVE";
  private static final String LINK_UP = "5: LinkUp";

  private final Machine machine;
  private final FakeDevice device;
  private final int number;
  private final TrafficMeter rxMeter = new TrafficMeter(true);
  private final TrafficMeter txMeter = new TrafficMeter(false);
  private final Map<String, Accrual> counterRates = new HashMap<>();
  private Accrual rxFlow = new Accrual(0);
  private Accrual txFlow = new Accrual(0);

  FakePort(Machine machine, FakeDevice device, int number) {
    this.machine = machine;
    this.device = device;
    this.number = number;
  }

  public FakeDevice device() {
    return device;
  }

  public int number() {
    return number;
  }

  /** Receives this many bytes, in packets of 4096, on whichever counters the driver has. */
  public FakePort receive(long bytes) {
    return receive(bytes, TrafficMeter.packetsIn(bytes));
  }

  /** Receives this many bytes in this many packets. */
  public FakePort receive(long bytes, long packets) {
    return move(true, bytes, packets);
  }

  /** Sends this many bytes, in packets of 4096, on whichever counters the driver has. */
  public FakePort transmit(long bytes) {
    return transmit(bytes, TrafficMeter.packetsIn(bytes));
  }

  /** Sends this many bytes in this many packets. */
  public FakePort transmit(long bytes, long packets) {
    return move(false, bytes, packets);
  }

  /** Sets the traffic that passes as the clock advances, while the port is active. */
  public FakePort flow(long rxBytesPerSecond, long txBytesPerSecond) {
    checkArgument(rxBytesPerSecond >= 0 && txBytesPerSecond >= 0, "a flow cannot be negative");
    return change(
        () -> {
          rxFlow = new Accrual(rxBytesPerSecond);
          txFlow = new Accrual(txBytesPerSecond);
        });
  }

  /** Returns a counter's value, without touching the log. */
  public long counter(String counter) {
    return machine.get(() -> counters().get(counter));
  }

  /** The numbers in {@code hw_counters}, even where a container's view hides the files. */
  public ImmutableMap<String, Long> hwCounters() {
    return machine.get(() -> counters().hwCounters());
  }

  /**
   * Sets a counter. A lower value than before is how to show a reset or a wrap.
   *
   * @throws IllegalArgumentException if the port has no such counter, or it is too narrow
   */
  public FakePort setCounter(String counter, long value) {
    return change(() -> counters().set(counter, value));
  }

  /** Adds to a counter, which stops at the largest value of its width. */
  public FakePort advanceCounter(String counter, long amount) {
    return change(() -> counters().advance(counter, amount));
  }

  /** Makes a counter rise as the clock advances, while the port is active. */
  public FakePort counterRate(String counter, long perSecond) {
    checkArgument(perSecond >= 0, "a rate cannot be negative");
    return change(
        () -> {
          counters().advance(counter, 0);
          counterRates.put(counter, new Accrual(perSecond));
        });
  }

  /** Zeroes every counter of the port. */
  public FakePort resetCounters() {
    return change(() -> counters().reset());
  }

  /**
   * Pulls the cable: the port and its netdevs go down, and {@code link_downed} counts it where the
   * driver does.
   */
  public FakePort linkDown() {
    return change(
        () -> {
          if (dir().text("phys_state").equals(LINK_UP)) {
            counters().countLinkDown();
          }
          // rxe polls while its netdev has no carrier; the other Ethernet drivers say Disabled.
          boolean polls = isInfiniBand() || device.dir().at("parent").exists();
          setLink("1: DOWN", polls ? "2: Polling" : "3: Disabled");
        });
  }

  /** Makes the port active, and brings its netdevs up. */
  public FakePort linkUp() {
    return change(() -> setLink(ACTIVE, LINK_UP));
  }

  /** Takes the link down and up again, so that only its counter tells. */
  public FakePort flap() {
    return change(() -> linkDown().linkUp());
  }

  /** Leaves an InfiniBand link up but unconfigured, as when no subnet manager is running. */
  public FakePort noSubnetManager() {
    return change(
        () -> {
          checkArgument(isInfiniBand(), "%s is not InfiniBand", this);
          setLink("2: INIT", LINK_UP);
        });
  }

  /** Sets the rate, as sysfs spells it: {@code 100 Gb/sec (2X HDR)}. */
  public FakePort rate(String rate) {
    return change(() -> dir().put("rate", checkNotNull(rate)));
  }

  /**
   * Empties every slot of the GID table, the default GIDs too, and leaves the state as it is. No
   * connection can be made through such a port, and later addresses give it no GID.
   */
  public FakePort clearGids() {
    return change(() -> gids().clear());
  }

  /** The netdev that the port stands on: its own, its bond, or its IPoIB interface. */
  public Optional<FakeNetdev> netdev() {
    return machine.get(
        () ->
            gids()
                .netdev()
                .or(this::netdevOfParent)
                .filter(name -> machine.classDir("net").at(name).exists())
                .map(name -> new FakeNetdev(machine, name)));
  }

  /** The netdevs that carry the port's traffic: {@link #netdev()}, or the members of a bond. */
  public ImmutableList<FakeNetdev> physicalNetdevs() {
    return machine.get(
        () ->
            netdev().stream()
                .flatMap(netdev -> netdev.selfAndBeneath().stream())
                .filter(netdev -> netdev.lowers().isEmpty() && !belongsToAnotherPort(netdev))
                .collect(toImmutableList()));
  }

  @Override
  public String toString() {
    return device.name() + "/" + number;
  }

  /** A bond may join the ports of several devices. */
  private boolean belongsToAnotherPort(FakeNetdev netdev) {
    Node own = device.dir().at("device");
    Node its = netdev.dir().at("device");
    if (!own.exists() || !its.exists()) {
      return false;
    }
    return own.real().equals(its.real())
        ? !isOfThisPort(netdev.dir())
        : !its.at("infiniband").children().isEmpty();
  }

  private Optional<String> netdevOfParent() {
    return LinkViews.functions(dir()).stream()
        .flatMap(function -> function.at("net").children().stream())
        .filter(this::isOfThisPort)
        .map(Node::name)
        .findFirst();
  }

  private boolean isOfThisPort(Node netdev) {
    if (LinkViews.isSwitchdev(dir())) {
      return netdev.text("phys_port_name").equals(LinkViews.switchPort(dir()));
    }
    return netdev.at("dev_port").text().orElse("0").equals(Integer.toString(number - 1));
  }

  /** Down from the start, so nothing has been counted. */
  void leaveUnused() {
    setLink("1: DOWN", "3: Disabled");
  }

  void slowDown() {
    Wear.Slower slower = Wear.slower(dir().text("rate"));
    rate(slower.rate());
    rxFlow = rxFlow.times(slower.share());
    txFlow = txFlow.times(slower.share());
    for (FakeNetdev netdev : physicalNetdevs()) {
      Optional.ofNullable(Longs.tryParse(netdev.dir().text("speed")))
          .ifPresent(speed -> netdev.dir().put("speed", Math.round(speed * slower.share())));
    }
  }

  void wearCable() {
    Wear.errorsPerSecond(dir())
        .forEach(
            (counter, rate) ->
                advanceCounter(counter, rate * Wear.SECONDS_SO_FAR).counterRate(counter, rate));
  }

  void accrue(Duration step) {
    if (!dir().text("state").equals(ACTIVE) || LinkViews.isView(dir())) {
      return;
    }
    receive(rxFlow.over(step));
    transmit(txFlow.over(step));
    counterRates.forEach((counter, rate) -> counters().advance(counter, rate.over(step)));
  }

  GidTable gids() {
    return new GidTable(dir());
  }

  CounterFiles counters() {
    Node oldCmDir = device.dir().at(device.name() + "/" + number);
    return new CounterFiles(toString(), dir(), oldCmDir, device.driver());
  }

  private FakePort move(boolean rx, long bytes, long packets) {
    checkArgument(bytes >= 0 && packets >= 0, "traffic cannot be negative");
    return change(
        () -> {
          if (bytes > 0 || packets > 0) {
            (rx ? rxMeter : txMeter).count(counters(), device.driver(), bytes, packets);
            List<String> netdevs = Lists.transform(physicalNetdevs(), FakeNetdev::name);
            machine.trafficListeners.forEach(
                listener -> listener.moved(netdevs, rx, bytes, packets));
          }
        });
  }

  private void setLink(String state, String physicalState) {
    dir().put("state", state).put("phys_state", physicalState);
    physicalNetdevs().forEach(netdev -> netdev.setCarrier(state.equals(ACTIVE)));
  }

  private boolean isInfiniBand() {
    return dir().text("link_layer").equals("InfiniBand");
  }

  private Node dir() {
    return device.dir().at("ports/" + number);
  }

  private FakePort change(Runnable change) {
    machine.run(
        () -> {
          change.run();
          LinkViews.repeat(dir());
        });
    return this;
  }
}
