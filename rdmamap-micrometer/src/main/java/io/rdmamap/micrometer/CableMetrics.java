package io.rdmamap.micrometer;

import static io.rdmamap.micrometer.Metric.counter;
import static io.rdmamap.micrometer.Metric.gauge;

import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.google.common.primitives.UnsignedLong;
import io.rdmamap.RdmaHost;
import io.rdmamap.cable.BitErrors;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Cables;
import io.rdmamap.cable.Fec;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.netlink.cable.CableReader;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The physical layer. This class is loaded only if the netlink module is present. */
final class CableMetrics {
  /** Each reading asks every adapter's firmware several times. */
  private static final Duration READING_AGE = Duration.ofSeconds(10);

  private static final Duration MODULE_AGE = Duration.ofMinutes(1);
  private static final String CELSIUS = "celsius";

  private static final Metric BITS =
      counter("rdma.cable.fec.corrected.errors", null, "Bits that FEC repaired.", keys());
  private static final Metric BLOCKS =
      counter("rdma.cable.fec.corrected.blocks", null, "Blocks that FEC repaired.", keys());
  private static final Metric LOST =
      counter(
          "rdma.cable.fec.uncorrectable.blocks", null, "Blocks that FEC could not repair.", keys());
  private static final Metric SYMBOLS =
      counter("rdma.cable.fec.symbol.errors", null, "Symbols still wrong after FEC.", keys());
  private static final Metric LANE_BITS =
      counter(
          "rdma.cable.lane.corrected.errors",
          null,
          "Bits that FEC repaired on one lane.",
          keys("lane"));
  private static final Metric RATIO =
      gauge(
          "rdma.cable.bit.error.ratio",
          null,
          "The bit error ratio between the last two readings, before FEC (raw) or after it (effective).",
          keys("stage"));
  private static final Metric DOWN =
      gauge(
          "rdma.cable.down",
          null,
          "1 while the link is down for this reason of the driver's.",
          keys("reason"));
  private static final Metric MODULE =
      gauge(
          "rdma.cable.module.identity",
          null,
          "1, with what the module says that it is.",
          keys("vendor", "part", "serial", "medium"));
  private static final Metric MODULE_HEAT =
      gauge("rdma.cable.module.temperature", CELSIUS, "The module's temperature.", keys());
  private static final Metric MODULE_MARGIN =
      gauge(
          "rdma.cable.module.temperature.margin",
          CELSIUS,
          "How far the module is inside its nearest limit on temperature.",
          keys());
  private static final Metric POWER =
      gauge(
          "rdma.cable.light",
          "watts",
          "The light that a lane receives (rx) or sends (tx).",
          keys("lane", "direction"));
  private static final Metric POWER_MARGIN =
      gauge(
          "rdma.cable.light.margin",
          "decibels",
          "How far a lane's light is inside the module's nearest limit.",
          keys("lane", "direction"));
  private static final Metric BIAS =
      gauge(
          "rdma.cable.laser.bias", "amperes", "The current through a lane's laser.", keys("lane"));
  private static final Metric SENSOR =
      gauge(
          "rdma.adapter.temperature",
          CELSIUS,
          "A temperature from the adapter's driver.",
          keys("sensor"));
  private static final Metric SENSOR_LIMIT =
      gauge(
          "rdma.adapter.temperature.limit",
          CELSIUS,
          "The driver's limit on that temperature.",
          keys("sensor"));
  private static final Metric PCIE =
      counter(
          "rdma.pcie.errors",
          null,
          "Errors reported by the adapter's function, or by a bridge above it.",
          "device",
          "address",
          "severity");
  private static final Metric HEALTHY =
      gauge(
          "rdma.firmware.healthy",
          null,
          "0 while a devlink health reporter is in error, and else 1.",
          "device",
          "handle",
          "reporter");
  private static final Metric ERRORS =
      counter(
          "rdma.firmware.errors",
          null,
          "Errors of a devlink health reporter.",
          "device",
          "handle",
          "reporter");
  private static final Metric RECOVERIES =
      counter(
          "rdma.firmware.recoveries",
          null,
          "Recoveries of a devlink health reporter.",
          "device",
          "handle",
          "reporter");

  private record Taken(Cables cables, Readout readout, Inventory inventory, long nanos) {}

  private final RdmaHost host;
  private final CableReader reader;
  private volatile @Nullable Taken last;

  /** Module memory is read on the executor, if there is one. */
  CableMetrics(RdmaHost host, @Nullable Executor background) {
    this.host = host;
    this.reader =
        background == null
            ? CableReader.of(host).keepingModules(MODULE_AGE)
            : CableReader.of(host).keepingModules(MODULE_AGE, background);
  }

  private static String[] keys(String... more) {
    return ObjectArrays.concat(new String[] {"device", "port", "netdev"}, more, String.class);
  }

  /** Returns the meters of these devices. A change in one of them brings a new reading at once. */
  Readout read(Inventory inventory) {
    long now = host.ticker().read();
    Taken before = last;
    if (before != null
        && now - before.nanos() < READING_AGE.toNanos()
        && before.inventory().equals(inventory)
        && !before.readout().hasFailed()) {
      return before.readout();
    }
    Cables cables = reader.read(inventory);
    Readout readout = new Readout();
    for (Cable cable : cables.cables()) {
      new Meters(cable, readout)
          .addAll(before == null ? Optional.empty() : cables.since(before.cables(), cable));
    }
    readout.report(cables.problems());
    if (cables.problems().stream().anyMatch(each -> each.kind() == Problem.Kind.TIMED_OUT)) {
      readout.markFailed();
    }
    last = new Taken(cables, readout, inventory, now);
    return readout;
  }

  /** The meters of one cable. */
  private record Meters(Cable cable, Readout readout) {
    void addAll(Optional<BitErrors> errors) {
      cable.fec().ifPresent(this::add);
      errors.ifPresent(
          each -> {
            put(RATIO, each.rawRatio(), "raw");
            put(RATIO, each.effectiveRatio(), "effective");
          });
      cable.downReason().ifPresent(reason -> put(DOWN, OptionalDouble.of(1), reason));
      cable.module().ifPresent(this::add);
      for (Cable.Sensor sensor : cable.temperatures()) {
        put(SENSOR, OptionalDouble.of(sensor.celsius()), sensor.name());
        put(SENSOR_LIMIT, sensor.limitCelsius(), sensor.name());
      }
      String device = cable.portId().device();
      for (Cable.PcieErrors function : cable.pcieErrors()) {
        Map.of(
                "correctable",
                function.correctable(),
                "nonfatal",
                function.nonFatal(),
                "fatal",
                function.fatal())
            .forEach(
                (severity, count) ->
                    count.ifPresent(
                        value ->
                            readout.put(
                                PCIE,
                                List.of(device, function.address().toString(), severity),
                                unsigned(value))));
      }
      for (Cable.Reporter reporter : cable.reporters()) {
        List<String> tags = List.of(device, reporter.handle(), reporter.name());
        readout.put(HEALTHY, tags, reporter.healthy() ? 1 : 0);
        readout.put(ERRORS, tags, unsigned(reporter.errors()));
        readout.put(RECOVERIES, tags, unsigned(reporter.recoveries()));
      }
    }

    private void add(Fec fec) {
      put(BITS, fec.correctedBits());
      put(BLOCKS, fec.correctedBlocks());
      put(LOST, fec.uncorrectableBlocks());
      put(SYMBOLS, fec.symbolErrors());
      fec.lanes().forEach(lane -> put(LANE_BITS, lane.correctedBits(), "" + lane.lane()));
    }

    private void add(Transceiver module) {
      put(
          MODULE,
          OptionalDouble.of(1),
          module.vendor(),
          module.partNumber(),
          module.serialNumber(),
          module.copper() ? "copper" : "optical");
      put(MODULE_HEAT, module.celsius());
      module.celsius().ifPresent(value -> put(MODULE_MARGIN, module.celsiusLimits().margin(value)));
      for (Transceiver.Lane lane : module.lanes()) {
        light(lane, "rx", lane.rxMilliwatts(), module.rxLimits());
        light(lane, "tx", lane.txMilliwatts(), module.txLimits());
        lane.biasMilliamps()
            .ifPresent(value -> put(BIAS, OptionalDouble.of(value / 1000), "" + lane.lane()));
      }
    }

    /**
     * An unused lane and a spare port have no margin, so that an alert on it needs no exceptions.
     */
    private void light(
        Transceiver.Lane lane,
        String direction,
        OptionalDouble milliwatts,
        Transceiver.Limits limits) {
      if (milliwatts.isPresent()) {
        put(POWER, OptionalDouble.of(milliwatts.getAsDouble() / 1000), "" + lane.lane(), direction);
        if (cable.state() == Cable.State.UP && cable.usedLanes().contains(lane)) {
          put(POWER_MARGIN, limits.marginDb(milliwatts.getAsDouble()), "" + lane.lane(), direction);
        }
      }
    }

    private void put(Metric metric, OptionalLong count, String... more) {
      put(metric, count.stream().mapToDouble(Meters::unsigned).findAny(), more);
    }

    private void put(Metric metric, OptionalDouble value, String... more) {
      PortId port = cable.portId();
      List<String> tags =
          Lists.newArrayList(port.device(), "" + port.number(), cable.netdev().orElse(""));
      Collections.addAll(tags, more);
      value.ifPresent(number -> readout.put(metric, tags, number));
    }

    private static double unsigned(long count) {
      return UnsignedLong.fromLongBits(count).doubleValue();
    }
  }
}
