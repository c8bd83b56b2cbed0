package io.rdmamap.cli.internal.cable;

import io.rdmamap.cable.BitErrors;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Cables;
import io.rdmamap.cable.Fec;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.device.PortId;
import io.rdmamap.health.Finding;
import io.rdmamap.health.Severity;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * A cable, and how near it is to each limit.
 *
 * @param severity of the worst finding about it; {@code SKIPPED} if it has none
 * @param dead whether it has no link although its port is meant to work
 */
record CableRow(Cable cable, Optional<BitErrors> errors, Severity severity, boolean dead) {
  /**
   * Puts dead links first, then those that flapped, and orders the rest by findings and then by the
   * least room to any limit.
   *
   * @param needed whether a port is meant to work
   */
  static List<CableRow> worstFirst(
      Cables now, Optional<Cables> before, List<Finding> findings, Predicate<PortId> needed) {
    return now.cables().stream()
        .map(
            cable ->
                new CableRow(
                    cable,
                    before.flatMap(earlier -> now.since(earlier, cable)),
                    severityOf(cable, now, findings),
                    cable.state() != Cable.State.UP && needed.test(cable.portId())))
        .sorted(
            Comparator.comparing(CableRow::dead)
                .thenComparing(CableRow::flapped)
                .thenComparing(CableRow::severity)
                .reversed()
                .thenComparingDouble(CableRow::room))
        .toList();
  }

  /** Returns whether the link is up now, but was down at some time in the interval. */
  boolean flapped() {
    return cable.state() == Cable.State.UP && errors.filter(each -> !each.stayedUp()).isPresent();
  }

  boolean wasReset() {
    Function<Fec, Long> counts =
        fec ->
            Stream.of(fec.correctedBits(), fec.correctedBlocks(), fec.uncorrectableBlocks())
                .filter(OptionalLong::isPresent)
                .count();
    return errors
        .filter(each -> counts.apply(each.rise()) < counts.apply(cable.fec().orElseThrow()))
        .isPresent();
  }

  /** A bond's members share a port, and a finding about one of them begins with its netdev. */
  private static Severity severityOf(Cable cable, Cables all, List<Finding> findings) {
    List<String> others =
        all.of(cable.portId()).stream()
            .filter(each -> !each.equals(cable))
            .flatMap(each -> each.netdev().stream())
            .toList();
    return findings.stream()
        .filter(finding -> finding.portId().equals(Optional.of(cable.portId())))
        .filter(
            finding -> others.stream().noneMatch(name -> finding.message().startsWith(name + ": ")))
        .map(Finding::severity)
        .max(Comparator.naturalOrder())
        .orElse(Severity.SKIPPED);
  }

  /** Counts a decibel, three degrees and a third of a decade of bit errors alike. */
  private double room() {
    if (cable.state() != Cable.State.UP) {
      return Double.POSITIVE_INFINITY;
    }
    return Stream.of(
            rxMargin().stream(),
            txMargin().stream(),
            celsiusMargin().stream().map(degrees -> degrees / 3),
            chipMargin().stream().map(degrees -> degrees / 3),
            ratioMargin().stream().map(decades -> 3 * decades))
        .flatMapToDouble(each -> each)
        .min()
        .orElse(Double.POSITIVE_INFINITY);
  }

  /** Returns the dBm of the dimmest lane in use, or of any if all are dead. */
  OptionalDouble dimmest(Function<Transceiver.Lane, OptionalDouble> light) {
    return lanes().flatMapToDouble(lane -> light.apply(lane).stream()).map(Transceiver::dbm).min();
  }

  OptionalDouble rxMargin() {
    return margin(Transceiver.Lane::rxMilliwatts, Transceiver::rxLimits);
  }

  OptionalDouble txMargin() {
    return margin(Transceiver.Lane::txMilliwatts, Transceiver::txLimits);
  }

  private OptionalDouble margin(
      Function<Transceiver.Lane, OptionalDouble> light,
      Function<Transceiver, Transceiver.Limits> limits) {
    return lanes()
        .flatMapToDouble(lane -> light.apply(lane).stream())
        .flatMap(value -> limits.apply(cable.module().orElseThrow()).marginDb(value).stream())
        .min();
  }

  private Stream<Transceiver.Lane> lanes() {
    return cable.usedLanes().isEmpty() && severity.compareTo(Severity.NOTE) > 0
        ? cable.module().stream().flatMap(module -> module.lanes().stream())
        : cable.usedLanes().stream();
  }

  /** The module's own word comes first, and the driver's sensor stands in for it. */
  OptionalDouble celsius() {
    return DoubleStream.concat(
            cable.module().stream().flatMapToDouble(module -> module.celsius().stream()),
            sensors(true).mapToDouble(Cable.Sensor::celsius))
        .findFirst();
  }

  OptionalDouble celsiusMargin() {
    return DoubleStream.concat(
            cable.module().stream()
                .flatMapToDouble(
                    module ->
                        module.celsius().stream()
                            .flatMap(value -> module.celsiusLimits().margin(value).stream())),
            margins(true))
        .findFirst();
  }

  OptionalDouble chipCelsius() {
    return sensors(false).mapToDouble(Cable.Sensor::celsius).max();
  }

  OptionalDouble chipMargin() {
    return margins(false).min();
  }

  private DoubleStream margins(boolean ofModule) {
    return sensors(ofModule)
        .flatMapToDouble(each -> each.limitCelsius().stream().map(limit -> limit - each.celsius()));
  }

  private Stream<Cable.Sensor> sensors(boolean ofModule) {
    return cable.temperatures().stream().filter(sensor -> sensor.isOfModule() == ofModule);
  }

  /** Returns by how many powers of ten the worst raw ratio may still grow. */
  OptionalDouble ratioMargin() {
    return errors.stream()
        .flatMapToDouble(each -> each.worstRawRatio().stream())
        .filter(ratio -> ratio > 0)
        .map(ratio -> Math.log10(BitErrors.RAW_LIMIT / ratio))
        .findAny();
  }

  Object toJson() {
    return Json.tree(cable)
        .putPOJO("interval", errors.orElse(null))
        .putPOJO(
            "margins",
            Json.object(
                "rxDb",
                boxed(rxMargin()),
                "txDb",
                boxed(txMargin()),
                "moduleCelsius",
                boxed(celsiusMargin()),
                "chipCelsius",
                boxed(chipMargin()),
                "rawRatioDecades",
                boxed(ratioMargin())));
  }

  private static Optional<Double> boxed(OptionalDouble value) {
    return value.stream().boxed().findAny();
  }
}
