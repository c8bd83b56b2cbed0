package io.rdmamap.internal.cable;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.cable.ModuleLayout.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The known bytes of a module's memory, laid flat as {@code ethtool -m raw on} prints them: the
 * lower half, and then the upper half of each page. Nobody changes it once it is filled.
 */
public final class ModuleMemory {
  static final int PAGE = 128;
  static final int FIRST_ADDRESS = 0x50;
  static final int SECOND_ADDRESS = 0x51;
  static final int TEXT = 16;

  /** Up to the last page that any layout uses. */
  static final int SIZE = PAGE * (0x11 + 2);

  private static final Span HEAD = new Span(0, 3);

  private final byte[] bytes = new byte[SIZE];
  private final BitSet known = new BitSet();
  private final List<String> notes = new ArrayList<>();

  /** Reads within one half of a page of bank 0. */
  public interface Pager {
    /**
     * Returns the bytes, or fewer.
     *
     * @throws RdmaException if the driver refuses
     */
    byte[] read(int i2cAddress, int page, int offset, int length);
  }

  /**
   * Reads what the decoder needs and no more, since each byte is slow and some clear when read.
   *
   * @throws RdmaException if the module does not even say what it is
   */
  public static ModuleMemory fetch(Pager pager) {
    ModuleMemory memory = new ModuleMemory();
    memory.put(0, pager.read(FIRST_ADDRESS, 0, 0, HEAD.to()));
    ModuleLayout layout = ModuleLayout.of(memory).layout();
    for (Span span : layout.spans()) {
      int length = span.to() - span.from();
      int page = pageOf(span.from());
      if (page == 0) {
        memory.put(span.from(), pager.read(FIRST_ADDRESS, 0, span.from(), length));
      } else if (!layout.noPages().holdIn(memory)) {
        try {
          byte[] read =
              layout.hasSecondAddress()
                  ? pager.read(SECOND_ADDRESS, 0, span.from() - ModuleLayout.DIAGNOSTICS, length)
                  : readPage(pager, page, span.from() - page * PAGE, length);
          memory.put(span.from(), read);
        } catch (RdmaException e) {
          memory.note(layout.partOf(span.from()) + " cannot be read: " + e.getMessage());
        }
      }
    }
    memory.dropFalsePages(layout);
    return memory;
  }

  /**
   * The ice driver takes a bit of its first eight bytes for the module's word that it has no such
   * page, and leaves the rest zero. It answers rightly if it is asked for no more than eight.
   */
  private static byte[] readPage(Pager pager, int page, int offset, int length) {
    byte[] all = pager.read(FIRST_ADDRESS, page, offset, length);
    int piece = 8;
    if (all.length > piece
        && (all[2] & 4) != 0
        && IntStream.range(piece, all.length).allMatch(at -> all[at] == 0)) {
      for (int at = piece; at < all.length; at += piece) {
        byte[] more =
            pager.read(FIRST_ADDRESS, page, offset + at, Math.min(piece, all.length - at));
        System.arraycopy(more, 0, all, at, more.length);
      }
    }
    return all;
  }

  /** Some drivers answer for any page with page 0, and an idle bus reads as all ones. */
  void dropFalsePages(ModuleLayout layout) {
    for (Span span : layout.spans()) {
      int page = pageOf(span.from());
      if (page == 0
          || layout.noPages().holdIn(this)
          || span.to() - span.from() < TEXT
          || !has(span.from(), TEXT)) {
        continue;
      }
      int back = layout.hasSecondAddress() ? ModuleLayout.DIAGNOSTICS : page * PAGE;
      int[] shared = IntStream.range(span.from(), span.to()).filter(known::get).toArray();
      int[] twins = Arrays.stream(shared).filter(at -> known.get(at - back)).toArray();
      boolean repeats =
          Arrays.stream(twins).allMatch(at -> bytes[at] == bytes[at - back])
              && Arrays.stream(twins).anyMatch(at -> bytes[at] != 0);
      if (repeats || Arrays.stream(shared).allMatch(at -> bytes[at] == -1)) {
        note(layout.partOf(span.from()) + (repeats ? " only repeats page 0" : " is blank"));
        // A single byte cannot be told from a copy, so no later page is believed either.
        known.clear((page + 1) * PAGE, repeats ? SIZE : (page + 2) * PAGE);
      }
    }
  }

  /** Adds bytes. Those beyond the last page that any layout uses are dropped. */
  public ModuleMemory put(int at, byte[] more) {
    int length = Math.min(more.length, SIZE - at);
    if (length > 0) {
      System.arraycopy(more, 0, bytes, at, length);
      known.set(at, at + length);
    }
    return this;
  }

  /** Returns a copy with another serial number. */
  ModuleMemory withSerial(UnaryOperator<String> change) {
    ModuleMemory copy = new ModuleMemory();
    runs().forEach(copy::put);
    copy.notes.addAll(notes);
    int at = ModuleLayout.of(this).layout().text().serial();
    String serial = change.apply(new String(bytes, at, TEXT, ISO_8859_1));
    System.arraycopy(
        Strings.padEnd(serial, TEXT, ' ').getBytes(ISO_8859_1), 0, copy.bytes, at, TEXT);
    return copy;
  }

  /** Returns each unbroken run of known bytes, by its place. */
  Map<Integer, byte[]> runs() {
    Map<Integer, byte[]> runs = new LinkedHashMap<>();
    for (int at = known.nextSetBit(0); at >= 0; at = known.nextSetBit(known.nextClearBit(at))) {
      runs.put(at, Arrays.copyOfRange(bytes, at, known.nextClearBit(at)));
    }
    return runs;
  }

  void note(String sentence) {
    notes.add(sentence);
  }

  List<String> notes() {
    return notes;
  }

  boolean has(int at, int length) {
    return known.nextClearBit(at) >= at + length;
  }

  int firstMissing(int from) {
    return known.nextClearBit(from);
  }

  int u8(int at) {
    return Byte.toUnsignedInt(bytes[at]);
  }

  int u16(int at) {
    return u8(at) << 8 | u8(at + 1);
  }

  /** Returns a name, in which a byte that is not printable ASCII is a question mark. */
  String text(int at) {
    String padded = new String(bytes, at, TEXT, ISO_8859_1);
    return CharMatcher.inRange(' ', '~')
        .negate()
        .replaceFrom(CharMatcher.anyOf(" \0\u00ff").trimFrom(padded), '?');
  }

  static int pageOf(int at) {
    return Math.max(0, at / PAGE - 1);
  }

  static RdmaException malformed(String cause) {
    return new RdmaException(Problem.Kind.MALFORMED, cause, null);
  }
}
