package io.rdmamap.internal.cable;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where one standard keeps each value. A place is an index into the memory laid flat, as {@link
 * ModuleMemory} has it.
 *
 * @param spans what to read. They leave out the flags, which a read would clear.
 * @param identityEnd how much of the memory it takes to say what the module is
 * @param text where the vendor, the part number and the serial number are
 * @param noPages set if nothing lies beyond the first 256 bytes
 * @param notReady set while the monitors are not valid yet
 * @param copper any of these marks an electrical module
 * @param laneOff bytes with a bit for each lane that is absent or switched off
 */
record ModuleLayout(
    String standard,
    int lanes,
    List<Span> spans,
    int identityEnd,
    Text text,
    Bits noPages,
    List<Bits> notReady,
    List<Bits> copper,
    List<Integer> laneOff,
    Monitor celsius,
    Monitor volts,
    Monitor rx,
    Monitor tx,
    Monitor bias) {
  record Span(int from, int to) {}

  record Text(int vendor, int part, int serial) {}

  /** Holds if a byte's masked bits are within a range. */
  record Bits(int at, int mask, int least, int most) {
    static Bits set(int at, int mask) {
      return new Bits(at, mask, 1, 0xff);
    }

    static Bits are(int at, int least, int most) {
      return new Bits(at, 0xff, least, most);
    }

    boolean holdIn(ModuleMemory memory) {
      return memory.has(at, 1) && (memory.u8(at) & mask) >= least && (memory.u8(at) & mask) <= most;
    }
  }

  /**
   * A measured quantity, of two bytes a lane.
   *
   * @param limits where its high alarm, low alarm, high warning and low warning are
   * @param advertised set if the module measures it; null if the standard has no such bit
   */
  record Monitor(int at, int limits, @Nullable Bits advertised) {}

  /** A kind of module, by its first byte. */
  record Form(String name, ModuleLayout layout) {}

  /** An SFP's diagnostics have an I2C address of their own, and follow its first 256 bytes here. */
  static final int DIAGNOSTICS = 256;

  static final Bits EXTERNALLY_CALIBRATED = Bits.set(92, 0x10);
  static final int BIAS_SCALE = at(1, 160);

  static final ModuleLayout SFF_8472 =
      new ModuleLayout(
          "SFF-8472",
          1,
          List.of(
              new Span(3, 96),
              new Span(DIAGNOSTICS, DIAGNOSTICS + 106),
              new Span(DIAGNOSTICS + 110, DIAGNOSTICS + 111)),
          96,
          new Text(20, 40, 68),
          new Bits(92, 0x40, 0, 0),
          List.of(Bits.set(DIAGNOSTICS + 110, 0x01)),
          List.of(Bits.set(8, 0x04), Bits.set(6, 0x08), Bits.are(2, 0x21, 0x22)),
          List.of(),
          new Monitor(DIAGNOSTICS + 96, DIAGNOSTICS, null),
          new Monitor(DIAGNOSTICS + 98, DIAGNOSTICS + 8, null),
          new Monitor(DIAGNOSTICS + 104, DIAGNOSTICS + 32, null),
          new Monitor(DIAGNOSTICS + 102, DIAGNOSTICS + 24, null),
          new Monitor(DIAGNOSTICS + 100, DIAGNOSTICS + 16, null));

  static final ModuleLayout SFF_8636 =
      new ModuleLayout(
          "SFF-8636",
          4,
          List.of(new Span(22, 58), new Span(86, 87), new Span(139, 223), span(3, 128, 200)),
          223,
          new Text(148, 168, 196),
          Bits.set(2, 0x04),
          List.of(Bits.set(2, 0x01)),
          List.of(Bits.are(147, 0xa0, 0xff)),
          List.of(86),
          new Monitor(22, at(3, 128), Bits.set(220, 0x20)),
          new Monitor(26, at(3, 144), Bits.set(220, 0x10)),
          new Monitor(34, at(3, 176), null),
          new Monitor(50, at(3, 192), Bits.set(220, 0x04)),
          new Monitor(42, at(3, 184), null));

  static final ModuleLayout CMIS =
      new ModuleLayout(
          "CMIS",
          8,
          List.of(
              new Span(14, 18),
              new Span(85, 86),
              new Span(129, 213),
              span(1, 145, 161),
              span(2, 128, 200),
              span(0x10, 130, 131),
              span(0x11, 154, 202)),
          213,
          new Text(129, 148, 166),
          Bits.set(2, 0x80),
          List.of(),
          List.of(Bits.are(212, 0x0a, 0x0f), Bits.are(85, 3, 3), Bits.are(85, 5, 5)),
          List.of(210, at(0x10, 130)),
          new Monitor(14, at(2, 128), Bits.set(at(1, 159), 0x01)),
          new Monitor(16, at(2, 136), Bits.set(at(1, 159), 0x02)),
          new Monitor(at(0x11, 186), at(2, 192), Bits.set(at(1, 160), 0x04)),
          new Monitor(at(0x11, 154), at(2, 176), Bits.set(at(1, 160), 0x02)),
          new Monitor(at(0x11, 170), at(2, 184), Bits.set(at(1, 160), 0x01)));

  /** The identifiers of SFF-8024. */
  private static final Map<Integer, Form> FORMS =
      Map.of(
          0x03, new Form("SFP", SFF_8472),
          0x0c, new Form("QSFP", SFF_8636),
          0x0d, new Form("QSFP+", SFF_8636),
          0x11, new Form("QSFP28", SFF_8636),
          0x18, new Form("QSFP-DD", CMIS),
          0x19, new Form("OSFP", CMIS),
          0x1b, new Form("DSFP", CMIS),
          0x1e, new Form("QSFP", CMIS),
          0x1f, new Form("SFP-DD", CMIS),
          0x20, new Form("SFP", CMIS));

  /**
   * Returns the kind of module.
   *
   * @throws RdmaException if its first byte is missing or unknown
   */
  static Form of(ModuleMemory memory) {
    if (!memory.has(0, 1)) {
      throw ModuleMemory.malformed("byte 0, which says what kind of module this is, is missing");
    }
    int id = memory.u8(0);
    Form form = FORMS.get(id);
    if (form == null) {
      throw new RdmaException(
          Problem.Kind.UNSUPPORTED,
          "the module's first byte is 0x%02x, %s"
              .formatted(
                  id,
                  id == 0 || id == 0xff
                      ? "so the cage is empty or the module does not answer"
                      : "which is no identifier of SFF-8472, SFF-8636 or CMIS that is known here"),
          null);
    }
    return form;
  }

  /** Page 0 begins with the identifier again, which some modules leave blank. */
  boolean hasItsOwnFirstPage(ModuleMemory memory) {
    int id = memory.u8(ModuleMemory.PAGE);
    return hasSecondAddress() || id == 0 || FORMS.containsKey(id);
  }

  boolean hasSecondAddress() {
    return lanes == 1;
  }

  /** Names the part of the memory that holds a place. */
  String partOf(int at) {
    return hasSecondAddress() && at >= DIAGNOSTICS
        ? "I2C address 0x51"
        : "page 0x%02x".formatted(ModuleMemory.pageOf(at));
  }

  static int at(int page, int offset) {
    return page * ModuleMemory.PAGE + offset;
  }

  private static Span span(int page, int from, int to) {
    return new Span(at(page, from), at(page, to));
  }
}
