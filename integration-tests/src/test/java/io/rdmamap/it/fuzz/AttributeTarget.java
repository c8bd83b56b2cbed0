package io.rdmamap.it.fuzz;

import static io.rdmamap.it.fuzz.Target.require;
import static io.rdmamap.it.fuzz.Target.requireEqual;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Any bytes in one sysfs attribute, which the first byte chooses. A second reading of the text, by
 * pattern and {@link BigInteger}, must agree: the value is that one, or absent with a problem.
 */
final class AttributeTarget implements Target {
  private static final String NUMBER = "0[xX]\\p{XDigit}+|\\d+";
  private static final String INDEX = "(?:0|[1-9]\\d{0,8})";
  private static final String SPACE = "\\p{javaWhitespace}*+";
  private static final String CODED = "(" + INDEX + ")(?:" + SPACE + ":.*)?";
  private static final String RANGE = INDEX + "(?:-" + INDEX + ")?";
  private static final String QUAD = "\\p{XDigit}{4}";
  private static final String NAME = "\\p{Alpha}[ -~]{0,63}";

  /** What the reference gives for text of the right form whose number is out of range. */
  private static final Object REFUSED = new Object();

  /**
   * @param also other spellings, for which no reference is kept here
   * @param reference gives null where the text means that there is no value
   */
  private record Row(
      String file,
      String seed,
      Pattern form,
      Pattern also,
      Function<MatchResult, Object> reference,
      Function<RdmaDevice, Optional<?>> actual,
      RdmaHost host,
      Path path) {}

  private final List<Row> rows = new ArrayList<>();

  AttributeTarget() throws IOException {
    add("fw_ver", "28.39.1002", ".*", "", m -> blank(m.group()), RdmaDevice::firmwareVersion);
    add(
        "node_guid",
        "b8ce:f603:0071:f6fc",
        "(?:0x)?(\\p{XDigit}{16}|"
            + QUAD
            + "(?::"
            + QUAD
            + "){3}|\\p{XDigit}{2}(?::\\p{XDigit}{2}){7})",
        "",
        m -> hex(m.group(1)).longValue(),
        d -> d.nodeGuid().map(Guid::bits));
    addCoded("node_type", "1: CA", d -> d.nodeType().code());
    addCoded("ports/1/state", "4: ACTIVE", d -> port(d).state().code());
    addCoded("ports/1/phys_state", "5: LinkUp", d -> port(d).physicalState().code());
    add("ports/1/lid", "0x1f", NUMBER, "", m -> number(m.group(), 31), d -> boxed(port(d).lid()));
    add(
        "ports/1/cap_mask",
        "0xa751e848",
        NUMBER,
        "",
        m -> number(m.group(), 32),
        d -> port(d).capabilityMask().stream().boxed().findFirst());
    add(
        "ports/1/link_layer",
        "InfiniBand",
        "InfiniBand|Ethernet",
        NAME,
        MatchResult::group,
        d -> Optional.of(port(d).linkLayer()).filter(l -> l.isKnown()).map(l -> l.name()));
    add(
        "ports/1/rate",
        "2.5 Gb/sec (1X SDR)",
        "(\\d{1,9}(?:\\.\\d{0,9})?)" + SPACE + "(?i:gb/sec)(?:" + SPACE + "\\(\\d{1,9}X.*\\))?",
        "",
        m -> new BigDecimal(m.group(1)).movePointRight(9).longValueExact(),
        d -> port(d).rate().map(AttributeTarget::bitsAfterRoundTrip));
    add(
        "ports/1/gids/0",
        "0000:0000:0000:0000:0000:ffff:c000:0201",
        QUAD + "(?::" + QUAD + "){7}",
        // As an IP address.
        "(?:\\p{XDigit}{0,4}:){0,8}(?:\\p{XDigit}{0,4}|\\d{1,3}(?:\\.\\d{1,3}){3})",
        AttributeTarget::gid,
        d -> port(d).gid(0).map(GidEntry::gid).map(gid -> new BigInteger(1, gid.toByteArray())));
    add(
        "device/numa_node",
        "-1",
        "-1|" + NUMBER,
        "",
        m -> m.group().equals("-1") ? null : number(m.group(), 31),
        d -> boxed(d.numaNode()));
    add(
        "device/local_cpulist",
        "0-15,32-47",
        "(?:" + RANGE + "(?:," + RANGE + ")*+,?)?",
        "",
        m -> cpus(m.group()),
        d -> d.pciFunction().map(PciFunction::localCpus).filter(cpus -> !cpus.isEmpty()));
    add(
        "device/current_link_speed",
        "16.0 GT/s PCIe",
        "Unknown.*|(" + INDEX + "(?:\\.\\d)?) GT/s.*",
        "",
        m -> m.group(1) == null || Double.parseDouble(m.group(1)) == 0 ? null : link(m.group(1)),
        d -> d.pciFunction().flatMap(PciFunction::currentLink));
    add(
        "device/infiniband_verbs/uverbs0/dev",
        "231:192",
        "(" + NUMBER + "):(" + NUMBER + ")",
        "",
        m -> number(m.group(1), 31) == REFUSED ? REFUSED : number(m.group(2), 31),
        d -> boxed(d.charDevices().get(0).minor()));
  }

  private void addCoded(String file, String seed, Function<RdmaDevice, OptionalInt> code)
      throws IOException {
    // A bare name is taken too, but only if it is one that gives a code.
    add(
        file,
        seed,
        CODED,
        "[\\w \u212a]+",
        m -> Long.valueOf(m.group(1)),
        d -> boxed(code.apply(d)));
  }

  private void add(
      String file,
      String seed,
      String form,
      String also,
      Function<MatchResult, Object> reference,
      Function<RdmaDevice, Optional<?>> actual)
      throws IOException {
    SmallHost host = new SmallHost();
    host.write("board_id", "bystander\n");
    host.write("device/current_link_width", "16\n");
    host.write("device/infiniband_verbs/uverbs0/ibdev", "dev0\n");
    rows.add(
        new Row(
            file,
            seed,
            Pattern.compile(form, Pattern.DOTALL),
            Pattern.compile(also.isEmpty() ? "(?!)" : also),
            reference,
            actual,
            host.host(),
            host.write(file, "")));
  }

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (Row row : rows) {
      seeds.add(((char) seeds.size() + row.seed + "\n").getBytes(UTF_8));
    }
    return seeds;
  }

  @Override
  public void check(byte[] input) throws IOException {
    if (input.length == 0) {
      return;
    }
    Row row = rows.get(Math.floorMod(input[0], rows.size()));
    byte[] content = Arrays.copyOfRange(input, 1, input.length);
    Files.write(row.path, content);
    Inventory inventory = row.host.inventory();
    RdmaDevice device = inventory.devices().get(0);
    requireEqual(device.boardId(), Optional.of("bystander"), "another value");
    Object actual = row.actual.apply(device).orElse(null);

    String text = SmallHost.text(content);
    String what = row.file + " = \"" + text + "\"";
    Matcher form = row.form.matcher(text);
    boolean sound = form.matches();
    Object expected = sound ? row.reference.apply(form) : REFUSED;
    if (expected != REFUSED) {
      requireEqual(actual, expected, what);
      requireEqual(inventory.problems(), List.of(), what);
    } else if (inventory.problems().isEmpty()) {
      require(!sound && row.also.matcher(text).matches(), "bad text is reported", what);
      require(actual != null || !row.form.pattern().equals(CODED), "a name has a code", what);
    } else {
      requireEqual(actual, null, what);
      requireEqual(inventory.problems().size(), 1, "problems of " + what);
      require(inventory.problems().get(0).path().endsWith(row.file), "the path is named", what);
      require(inventory.problems().get(0).message().length() < 200, "the cause is short", what);
    }
  }

  private static RdmaPort port(RdmaDevice device) {
    return device.ports().get(0);
  }

  private static Optional<Long> boxed(OptionalInt value) {
    return value.stream().asLongStream().boxed().findFirst();
  }

  private static String blank(String text) {
    return text.isEmpty() ? null : text;
  }

  private static BigInteger hex(String groups) {
    return new BigInteger(groups.replace(":", ""), 16);
  }

  private static Object number(String text, int bits) {
    BigInteger value = text.matches("0[xX].+") ? hex(text.substring(2)) : new BigInteger(text);
    return value.bitLength() > bits ? REFUSED : (Object) value.longValue();
  }

  private static Object gid(MatchResult text) {
    BigInteger gid = hex(text.group());
    return gid.signum() == 0 || gid.equals(BigInteger.valueOf(0xfe80).shiftLeft(112)) ? null : gid;
  }

  private static PciLink link(String speed) {
    return new PciLink(Double.parseDouble(speed), 16);
  }

  private static Object cpus(String text) {
    BitSet cpus = new BitSet();
    for (String range : Splitter.on(',').omitEmptyStrings().split(text)) {
      int[] ends = Splitter.on('-').splitToStream(range).mapToInt(Integer::parseInt).toArray();
      int last = ends[ends.length - 1];
      if (ends[0] > last || last > 65_535) {
        return REFUSED;
      }
      cpus.set(ends[0], last + 1);
    }
    return cpus.isEmpty() ? null : cpus.stream().boxed().toList();
  }

  private static long bitsAfterRoundTrip(LinkRate rate) {
    requireEqual(LinkRate.parse(rate.toString()), rate, "a rate's round trip");
    return rate.bitsPerSecond();
  }
}
