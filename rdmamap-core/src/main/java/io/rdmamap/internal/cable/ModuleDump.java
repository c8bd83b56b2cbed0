package io.rdmamap.internal.cable;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Utf8;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.text.Decoder;
import io.rdmamap.internal.text.Pasted;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what {@code ethtool -m} saved with {@code raw on} or {@code hex on}. */
public final class ModuleDump {
  private static final int MOST_BYTES = 1 << 20;
  private static final int ROW = 16;
  private static final String ADVICE = "save it with: ethtool -m NETDEV hex on";

  /**
   * A row, wherever it stands and however it was wrapped; or else a choice of page, bank or address
   * for the rows that follow, from a command line or a heading.
   */
  private static final Pattern PIECE =
      Pattern.compile(
          "(?i)\\b0x(?<at>\\p{XDigit}{4}):(?<row>(?:[\\h\\v]++\\p{XDigit}{2}(?![\\w:@./-])){0,16}+)"
              + "|\\bethtool\\h++(?:-m|--dump-module-eeprom|--module-info)\\h++(?<netdev>(?!0x)\\S{1,64}+)"
              + "(?<command>(?:\\h++(?:raw|hex|offset|length|page|bank|i2c)\\h++\\w{1,10}+){0,10}+)"
              + "|\\b(?<heading>(?:page|bank):\\h*+0x\\p{XDigit}{1,2})\\b");

  private static final Pattern CHOICE =
      Pattern.compile("(?i)\\b(page|bank|i2c):?\\h++(?:0x(\\p{XDigit}{1,2})|(\\d{1,3}))\\b");

  private final String text;
  private final ModuleMemory memory = new ModuleMemory();
  private final Map<String, Integer> chosen = new HashMap<>();

  private ModuleDump(String text) {
    this.text = text;
  }

  /**
   * Decodes a dump.
   *
   * @param origin what messages call it
   * @throws RdmaException if it cannot be read, or is no module's memory
   */
  public static Transceiver read(InputStream in, String origin) {
    try {
      byte[] bytes = Decoder.unpack(in, "it").readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw ModuleMemory.malformed("it is over 1 MiB, which no module's memory is");
      }
      String text = Pasted.undecorated(Decoder.decode(bytes));
      ModuleMemory memory = new ModuleDump(text).rows().orElseGet(() -> raw(bytes, text));
      ModuleLayout layout = ModuleLayout.of(memory).layout();
      if (!layout.hasItsOwnFirstPage(memory)) {
        throw ModuleMemory.malformed(
            "the bytes from 128 on are not page 0; keep the command line that names each page");
      }
      memory.dropFalsePages(layout);
      return ModuleDecoder.decode(memory);
    } catch (IOException | RdmaException e) {
      String cause = e instanceof RdmaException ? e.getMessage() : Failures.describe(e);
      throw new RdmaException(Failures.kindOf(e), "cannot decode " + origin + ": " + cause, e);
    }
  }

  private static ModuleMemory raw(byte[] bytes, String text) {
    if (text.isBlank()) {
      throw ModuleMemory.malformed("it is empty; reading a module takes root or CAP_NET_ADMIN");
    } else if (text.chars().noneMatch(c -> c < ' ' && !Character.isWhitespace(c))) {
      throw ModuleMemory.malformed(
          (text.contains("Identifier")
                  ? "it is ethtool's own decoding, not the memory; "
                  : "it is text with no row such as \"0x0000: 11 07 00\"; ")
              + ADVICE);
    }
    ModuleMemory memory = new ModuleMemory().put(0, bytes);
    if (bytes.length % ModuleMemory.PAGE == 0) {
      return memory;
    }
    // Such changes shift the bytes, and every value would be wrong.
    String latin = new String(bytes, ISO_8859_1);
    if (latin.contains("\r\n") || latin.contains("\u00ef\u00bf\u00bd") || wasWidened(bytes)) {
      throw ModuleMemory.malformed("a terminal or an editor has changed the raw bytes; " + ADVICE);
    } else if (bytes.length % ModuleMemory.PAGE > 1 || !latin.endsWith("\n")) {
      memory.note("the dump is truncated: it ends inside a page, after " + bytes.length + " bytes");
    }
    return memory;
  }

  /** Raw memory is all but never valid UTF-8 with letters beyond ASCII. */
  private static boolean wasWidened(byte[] bytes) {
    return bytes.length > 2 * ModuleMemory.PAGE
        && Utf8.isWellFormed(bytes)
        && new String(bytes, UTF_8).length() < bytes.length;
  }

  private Optional<ModuleMemory> rows() {
    boolean any = false;
    int nextAt = -1;
    int shortRow = -1;
    String netdev = null;
    Set<String> netdevs = new LinkedHashSet<>();
    Matcher piece = PIECE.matcher(text);
    while (piece.find()) {
      if (piece.group("at") == null) {
        choose(piece.group("command"), piece.group("heading"));
        netdev = Strings.isNullOrEmpty(piece.group("command")) ? netdev : piece.group("netdev");
        nextAt = -1;
        continue;
      }
      int at = Integer.parseInt(piece.group("at"), 16);
      byte[] row = HexFormat.of().parseHex(CharMatcher.whitespace().removeFrom(piece.group("row")));
      if (at == nextAt && shortRow >= 0) {
        throw refusal(shortRow, "has a byte that is missing or not hexadecimal");
      } else if (at > nextAt && nextAt >= 0 && at - nextAt < ModuleMemory.PAGE) {
        throw refusal(piece.start(), "does not follow the one before: a row is missing");
      }
      shortRow = row.length < ROW ? piece.start() : -1;
      nextAt = at + ROW;
      any = true;
      if (netdev != null && netdevs.add(netdev) && netdevs.size() > 1) {
        throw ModuleMemory.malformed(
            "it has dumps of " + String.join(" and ", netdevs) + ": give one module's");
      }
      if (chosen.getOrDefault("bank", 0) == 0) {
        add(place(at), row, piece.start());
      }
    }
    if (any && (shortRow >= 0 || (nextAt > 0 && nextAt % ModuleMemory.PAGE != 0))) {
      memory.note("the dump is truncated: it ends inside a page");
    }
    return any ? Optional.of(memory) : Optional.empty();
  }

  private void choose(@Nullable String command, @Nullable String heading) {
    if (command != null) {
      chosen.clear();
    }
    Matcher choice = CHOICE.matcher(command != null ? command : String.valueOf(heading));
    while (choice.find()) {
      chosen.put(
          Ascii.toLowerCase(choice.group(1)),
          choice.group(2) != null
              ? Integer.parseInt(choice.group(2), 16)
              : Integer.parseInt(choice.group(3)));
    }
  }

  private int place(int offset) {
    if (chosen.getOrDefault("i2c", 0) == ModuleMemory.SECOND_ADDRESS) {
      return ModuleLayout.DIAGNOSTICS + offset;
    }
    return offset < ModuleMemory.PAGE
        ? offset
        : ModuleLayout.at(chosen.getOrDefault("page", 0), offset);
  }

  private void add(int at, byte[] row, int position) {
    for (int i = 0; i < row.length; i++) {
      if (memory.has(at + i, 1) && memory.u8(at + i) != Byte.toUnsignedInt(row[i])) {
        throw refusal(
            position,
            "differs from an earlier row of that offset: give one dump of one module, and keep the"
                + " command line that names each page");
      }
    }
    memory.put(at, row);
  }

  private RdmaException refusal(int position, String cause) {
    long line = text.substring(0, position + 1).lines().count();
    return ModuleMemory.malformed("the row on line " + line + " " + cause);
  }
}
