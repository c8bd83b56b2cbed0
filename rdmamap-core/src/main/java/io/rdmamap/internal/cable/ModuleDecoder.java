package io.rdmamap.internal.cable;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.cable.Transceiver.Limits;
import io.rdmamap.internal.cable.ModuleLayout.Monitor;
import io.rdmamap.internal.cable.ModuleLayout.Span;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Turns a module's memory into a {@link Transceiver}, by the table of its standard. */
public final class ModuleDecoder {
  private static final OptionalDouble NONE = OptionalDouble.empty();

  /** An SFP's own slopes and offsets, which follow a polynomial for the received light. */
  private static final int CALIBRATION = ModuleLayout.DIAGNOSTICS + 56;

  private final ModuleMemory memory;
  private final ModuleLayout layout;
  private final boolean paged;
  private final boolean ready;

  /** A monitor, and how its two bytes become a quantity. */
  private record Gauge(Monitor monitor, int lanes, IntToDoubleFunction value) {}

  private ModuleDecoder(ModuleMemory memory, ModuleLayout layout) {
    this.memory = memory;
    this.layout = layout;
    this.paged = !layout.noPages().holdIn(memory);
    this.ready = layout.notReady().stream().noneMatch(bits -> bits.holdIn(memory));
  }

  /**
   * Decodes what is there, with a note for each part that is not.
   *
   * @throws io.rdmamap.device.RdmaException if the memory is of an unknown kind, or too little to
   *     identify the module
   */
  public static Transceiver decode(ModuleMemory memory) {
    ModuleLayout.Form form = ModuleLayout.of(memory);
    ModuleLayout layout = form.layout();
    for (Span span : Lists.asList(new Span(0, 3), layout.spans().toArray(Span[]::new))) {
      if (ModuleMemory.pageOf(span.from()) == 0 && memory.firstMissing(span.from()) < span.to()) {
        throw ModuleMemory.malformed(
            "the memory is too short: it stops at byte %s, and a module of %s needs its first %s"
                .formatted(memory.firstMissing(0), layout.standard(), layout.identityEnd()));
      }
    }
    return new ModuleDecoder(memory, layout).decode(form.name());
  }

  private Transceiver decode(String form) {
    boolean copper = layout.copper().stream().anyMatch(bits -> bits.holdIn(memory));
    int lanes = copper ? 0 : layout.lanes();
    Gauge celsius = new Gauge(layout.celsius(), 1, raw -> linear(28, (short) raw) / 256);
    Gauge volts = new Gauge(layout.volts(), 1, raw -> linear(32, raw) / 10_000);
    Gauge rx = new Gauge(layout.rx(), lanes, raw -> Math.max(0, polynomial(raw)) / 10_000);
    Gauge tx = new Gauge(layout.tx(), lanes, raw -> Math.max(0, linear(24, raw)) / 10_000);
    Gauge bias = new Gauge(layout.bias(), lanes, raw -> linear(20, raw) * biasScale() / 500);
    var lit = ImmutableList.<Transceiver.Lane>builder();
    for (int i = 0; i < lanes && (measures(rx) || measures(tx) || measures(bias)); i++) {
      lit.add(lane(i, value(rx, i), value(tx, i), value(bias, i)));
    }
    return new Transceiver(
        form,
        layout.standard(),
        memory.text(layout.text().vendor()),
        memory.text(layout.text().part()),
        memory.text(layout.text().serial()),
        copper,
        laneRate(),
        value(celsius, 0),
        value(volts, 0),
        lit.build(),
        limits(celsius),
        limits(volts),
        limits(rx),
        limits(tx),
        limits(bias),
        notes(copper, lit.build().isEmpty()));
  }

  private Transceiver.Lane lane(int i, OptionalDouble rx, OptionalDouble tx, OptionalDouble bias) {
    boolean off =
        layout.laneOff().stream().anyMatch(at -> isThere(at, 1) && (memory.u8(at) >> i & 1) != 0);
    boolean alive = rx.orElse(0) > 0.001 || tx.orElse(0) > 0.001 || bias.orElse(0) > 0.1;
    return new Transceiver.Lane(i + 1, alive && !off, rx, tx, bias);
  }

  private ImmutableList<String> notes(boolean copper, boolean noLight) {
    Set<String> notes = new LinkedHashSet<>(memory.notes());
    if (!ready) {
      notes.add("the module is starting up, and its measurements are not valid yet");
    } else if (!copper && !paged) {
      notes.add(noLight ? "the module measures no light" : "the module has no page of limits");
    } else if (!copper && notes.isEmpty()) {
      lacks(layout.rx().at(), 2 * layout.lanes(), "light").ifPresent(notes::add);
      lacks(layout.rx().limits(), 8, "limits").ifPresent(notes::add);
      if (noLight && notes.isEmpty()) {
        notes.add("the module measures no light");
      } else if (!noLight && !hasBiasScale()) {
        lacks(ModuleLayout.BIAS_SCALE, 1, "bias").ifPresent(notes::add);
      }
    }
    return ImmutableList.copyOf(notes);
  }

  private Optional<String> lacks(int at, int length, String what) {
    return memory.has(at, length)
        ? Optional.empty()
        : Optional.of(layout.partOf(at) + ", with the " + what + ", is missing");
  }

  /** A module with one page answers for the others with anything. */
  private boolean isThere(int at, int length) {
    return memory.has(at, length) && (paged || ModuleMemory.pageOf(at) == 0);
  }

  /** Older modules measure without saying so, and those that do not measure leave zeros. */
  private boolean measures(Gauge gauge) {
    Monitor monitor = gauge.monitor();
    if (!ready || gauge.lanes() == 0 || !isThere(monitor.at(), 2 * gauge.lanes())) {
      return false;
    }
    return IntStream.range(0, gauge.lanes()).anyMatch(i -> memory.u16(monitor.at() + 2 * i) != 0)
        || (monitor.advertised() != null
            ? monitor.advertised().holdIn(memory)
            : limits(gauge).high().isPresent());
  }

  private OptionalDouble value(Gauge gauge, int lane) {
    return measures(gauge) ? quantity(gauge, gauge.monitor().at() + 2 * lane) : NONE;
  }

  private OptionalDouble quantity(Gauge gauge, int at) {
    double value = gauge.value().applyAsDouble(memory.u16(at));
    return Double.isFinite(value) ? OptionalDouble.of(value) : NONE;
  }

  private Limits limits(Gauge gauge) {
    int at = gauge.monitor().limits();
    if (gauge.lanes() == 0 || !isThere(at, 8)) {
      return new Limits(NONE, NONE, NONE, NONE);
    }
    OptionalDouble[] alarm = pair(gauge, at);
    OptionalDouble[] warning = pair(gauge, at + 4);
    return new Limits(alarm[0], warning[0], warning[1], alarm[1]);
  }

  /** Returns a low limit and a high one. Zero means none, except for 0 °C beneath a high limit. */
  private OptionalDouble[] pair(Gauge gauge, int at) {
    OptionalDouble high = memory.u16(at) == 0 ? NONE : quantity(gauge, at);
    boolean freezing = gauge.monitor().equals(layout.celsius()) && high.isPresent();
    OptionalDouble low = memory.u16(at + 2) == 0 && !freezing ? NONE : quantity(gauge, at + 2);
    boolean nonsense = low.orElse(Double.NaN) >= high.orElse(Double.NaN);
    return nonsense ? new OptionalDouble[] {NONE, NONE} : new OptionalDouble[] {low, high};
  }

  /** SFF-8636 gives the symbol rate in units of 100 MBd or, from 25.5 GBd on, of 250 MBd. */
  private OptionalLong laneRate() {
    if (!layout.equals(ModuleLayout.SFF_8636)) {
      return OptionalLong.empty();
    }
    long megabaud = memory.u8(140) == 0xff ? memory.u8(222) * 250L : memory.u8(140) * 100L;
    boolean pam4 = memory.u8(139) == 0x08;
    return megabaud == 0
        ? OptionalLong.empty()
        : OptionalLong.of(megabaud * (pam4 ? 2_000_000 : 1_000_000));
  }

  private boolean hasBiasScale() {
    return !layout.equals(ModuleLayout.CMIS) || isThere(ModuleLayout.BIAS_SCALE, 1);
  }

  private double biasScale() {
    if (!layout.equals(ModuleLayout.CMIS)) {
      return 1;
    }
    int exponent = memory.u8(ModuleLayout.BIAS_SCALE) >> 3 & 3;
    return hasBiasScale() && exponent < 3 ? 1 << exponent : Double.NaN;
  }

  private boolean needsCalibration() {
    return layout.hasSecondAddress() && ModuleLayout.EXTERNALLY_CALIBRATED.holdIn(memory);
  }

  private double linear(int constants, int raw) {
    int at = CALIBRATION + constants;
    if (!needsCalibration()) {
      return raw;
    }
    return memory.has(at, 4)
        ? raw * (memory.u16(at) / 256.0) + (short) memory.u16(at + 2)
        : Double.NaN;
  }

  private double polynomial(int raw) {
    if (!needsCalibration()) {
      return raw;
    }
    double sum = memory.has(CALIBRATION, 20) ? 0 : Double.NaN;
    for (int at = CALIBRATION; at < CALIBRATION + 20; at += 4) {
      sum = sum * raw + Float.intBitsToFloat(memory.u16(at) << 16 | memory.u16(at + 2));
    }
    return sum;
  }
}
