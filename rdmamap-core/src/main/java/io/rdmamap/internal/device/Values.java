package io.rdmamap.internal.device;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortState;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Text;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Parsers of sysfs's spellings. Each throws {@link IllegalArgumentException} with the cause. */
public final class Values {
  private static final int MOST_CPUS = 65_536;
  private static final String EXPECTED_CODE =
      "expected a code and a name such as 4: ACTIVE, not \"%s\"";

  private Values() {}

  /** Parses {@code 4: ACTIVE}, or a bare code or name. */
  public static PortState portState(String text) {
    int code = code(text);
    PortState value = code < 0 ? PortState.of(text) : PortState.of(code, name(text));
    checkArgument(value.code().isPresent(), EXPECTED_CODE, text);
    return value;
  }

  /** Parses {@code 5: LinkUp}, or a bare code or name. */
  public static PhysicalState physicalState(String text) {
    int code = code(text);
    PhysicalState value = code < 0 ? PhysicalState.of(text) : PhysicalState.of(code, name(text));
    checkArgument(value.code().isPresent(), EXPECTED_CODE, text);
    return value;
  }

  static NodeType nodeType(String text) {
    int code = code(text);
    NodeType value = code < 0 ? NodeType.of(text) : NodeType.of(code, name(text));
    checkArgument(value.code().isPresent(), EXPECTED_CODE, text);
    return value;
  }

  static LinkLayer linkLayer(String text) {
    checkArgument(isName(text), "expected a link layer such as Ethernet, not \"%s\"", text);
    return text.equals("Unknown") ? LinkLayer.UNSPECIFIED : LinkLayer.of(text);
  }

  /** Returns the code, or -1 for a bare name. */
  private static int code(String text) {
    int colon = text.indexOf(':');
    return Text.index(colon < 0 ? text : text.substring(0, colon).strip());
  }

  private static String name(String text) {
    return text.substring(text.indexOf(':') + 1).strip();
  }

  static boolean isName(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~') {
        return false;
      }
    }
    return !text.isEmpty() && text.length() <= 64 && Character.isLetter(text.charAt(0));
  }

  /** Parses an unsigned 32-bit number, which is hexadecimal if it starts with {@code 0x}. */
  static long unsigned(String text) {
    boolean hex = text.startsWith("0x") || text.startsWith("0X");
    int radix = hex ? 16 : 10;
    long value = text.length() > (hex ? 2 : 0) ? 0 : -1;
    for (int i = hex ? 2 : 0; i < text.length() && value >>> 32 == 0; i++) {
      int digit = text.charAt(i) < 128 ? Character.digit(text.charAt(i), radix) : -1;
      value = digit < 0 ? -1 : value * radix + digit;
    }
    checkArgument(value >>> 32 == 0, "expected an unsigned 32-bit number, not \"%s\"", text);
    return value;
  }

  static int number(String text) {
    long value = unsigned(text);
    checkArgument(value <= Integer.MAX_VALUE, "%s is too large", text);
    return (int) value;
  }

  /** Reads a number that is not negative. */
  public static OptionalInt number(Dir dir, String entry) {
    return optional(dir.parse(entry, Parser.NUMBER));
  }

  /** Reads a PCI function's class or one of its IDs, which several readers ask for. */
  public static OptionalInt id(Dir function, String entry) {
    return optional(function.parseOnce(entry, Parser.NUMBER));
  }

  static OptionalInt optional(@Nullable Integer value) {
    return value == null || value < 0 ? OptionalInt.empty() : OptionalInt.of(value);
  }

  /** Parses a NUMA node, which is -1 where the kernel does not know it. */
  static int numaNode(String text) {
    return text.equals("-1") ? -1 : number(text);
  }

  /** Parses {@code 231:192}. */
  static int[] majorMinor(String text) {
    int colon = text.indexOf(':');
    checkArgument(colon > 0, "expected major:minor, not \"%s\"", text);
    return new int[] {number(text.substring(0, colon)), number(text.substring(colon + 1))};
  }

  /** Parses {@code 0-15,32-47}. */
  static List<Integer> cpuList(String text) {
    BitSet cpus = new BitSet();
    for (int from = 0, comma; from < text.length(); from = comma + 1) {
      comma = text.indexOf(',', from) < 0 ? text.length() : text.indexOf(',', from);
      String range = text.substring(from, comma);
      int dash = range.indexOf('-');
      int first = Text.index(dash < 0 ? range : range.substring(0, dash));
      int last = Text.index(range.substring(dash + 1));
      checkArgument(
          0 <= first && first <= last && last < MOST_CPUS,
          "expected CPUs such as 0-15,32-47, not \"%s\"",
          text);
      cpus.set(first, last + 1);
    }
    List<Integer> list = new ArrayList<>();
    for (int cpu = cpus.nextSetBit(0); cpu >= 0; cpu = cpus.nextSetBit(cpu + 1)) {
      list.add(cpu);
    }
    return list;
  }

  /** Parses {@code 16.0 GT/s PCIe} or {@code 8 GT/s}; {@code Unknown} gives 0. */
  static double linkSpeed(String text) {
    if (text.startsWith("Unknown")) {
      return 0;
    }
    int unit = text.indexOf(" GT/s");
    String figure = text.substring(0, Math.max(0, unit));
    int dot = figure.indexOf('.');
    int whole = Text.index(dot < 0 ? figure : figure.substring(0, dot));
    int tenths = dot < 0 ? 0 : Text.index(figure.substring(dot + 1));
    checkArgument(
        whole >= 0 && tenths >= 0 && tenths < 10,
        "expected a speed such as 16.0 GT/s, not \"%s\"",
        text);
    return (whole * 10L + tenths) / 10.0;
  }

  /**
   * Returns one variable of a folder's {@code uevent}: what is left when a copy loses its links.
   */
  static @Nullable String uevent(Dir dir, String key) {
    String text = dir.probeText("uevent");
    if (text != null) {
      for (String line : Splitter.on('\n').trimResults().split(text)) {
        if (line.startsWith(key + "=")) {
          return line.substring(key.length() + 1);
        }
      }
    }
    return null;
  }

  /** Returns the driver bound to a device on any bus. */
  static @Nullable String driver(Dir device) {
    String driver = device.linkName("driver");
    return driver != null ? driver : uevent(device, "DRIVER");
  }
}
