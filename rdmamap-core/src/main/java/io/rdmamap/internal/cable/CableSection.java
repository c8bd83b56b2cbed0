package io.rdmamap.internal.cable;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaHost;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Fec;
import io.rdmamap.capture.Masker;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.LinkHistory.Link;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.port.Ports;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The drivers' answers as the lines of a capture, and a source that gives them again. A line has a
 * question, the netdev or adapter that was asked, and the answer, in which a dash is an empty
 * value.
 */
public final class CableSection implements CableSource {
  public static final String NAME = "cables";

  private static final String NONE = "-";
  private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();

  private final Map<String, Link> links = new HashMap<>();
  private final Map<String, Fec> fecs = new HashMap<>();
  private final Map<String, ModuleMemory> modules = new HashMap<>();
  private final Map<String, List<Cable.Reporter>> reporters = new HashMap<>();
  private final Map<String, RdmaException> failures = new HashMap<>();

  private CableSection() {}

  /** Asks a source all that a reading of the host would. */
  public static List<String> write(RdmaHost host, CableSource source, Masker masker) {
    Supervisor supervisor = host.source(Supervisor.class).orElse(Supervisor.NONE);
    Inventory inventory = Ports.briefInventory(host);
    Map<String, Object> netdevs = new LinkedHashMap<>();
    List<Socket> sockets =
        supervisor.lookUp(NAME, () -> Socket.find(host, inventory, Sysfs.at(host.root())));
    sockets.forEach(socket -> socket.netdev().ifPresent(name -> netdevs.put(name, name)));
    List<String> lines =
        new ArrayList<>(supervisor.lookUp(NAME, () -> counts(sockets, netdevs.keySet(), source)));
    Function<String, ModuleMemory> memory =
        KeptModules.NONE.read(netdevs, source, supervisor, host.ticker());
    Map<String, String> serials = new HashMap<>();
    UnaryOperator<String> mask =
        serial ->
            masker.isMasking()
                ? serials.computeIfAbsent(serial, unused -> "MASKED" + (serials.size() + 1))
                : serial;
    for (String netdev : netdevs.keySet()) {
      add(lines, "module", netdev, () -> spell(memory.apply(netdev).withSerial(mask)));
    }
    return lines.stream().map(masker::name).toList();
  }

  private static List<String> counts(List<Socket> sockets, Set<String> netdevs, CableSource given) {
    List<String> lines = new ArrayList<>();
    try (CableSource source = given.open()) {
      for (String name : netdevs) {
        String place = "ethtool:" + name;
        add(lines, "link", name, () -> spell(CableSurvey.call(place, () -> source.link(name))));
        add(lines, "fec", name, () -> spell(CableSurvey.call(place, () -> source.fec(name))));
      }
      for (String at :
          sockets.stream().flatMap(each -> each.handle().stream()).distinct().toList()) {
        add(
            lines,
            "reporters",
            at,
            () -> spell(CableSurvey.call("devlink:" + at, () -> source.reporters(at))));
      }
    }
    return lines;
  }

  private static void add(
      List<String> lines, String question, String of, Supplier<List<?>> answer) {
    List<Object> words = new ArrayList<>(List.of(question, of));
    try {
      words.addAll(answer.get());
    } catch (RdmaException e) {
      words.addAll(List.of("failed", e.kind(), String.valueOf(e.getMessage())));
    }
    lines.add(words.stream().map(CableSection::word).collect(joining(" ")));
  }

  private static String word(Object value) {
    if (value instanceof OptionalLong count) {
      return count.isPresent() ? Long.toUnsignedString(count.getAsLong()) : NONE;
    } else if (value instanceof Optional<?> optional) {
      return optional.map(CableSection::word).orElse(NONE);
    }
    String text = value.toString().replace("%", "%25").replace("+", "%2B").replace(' ', '+');
    return text.isEmpty() ? "+" : text;
  }

  private static List<?> spell(Link link) {
    return List.of(link.up(), link.losses(), link.downReason());
  }

  private static List<?> spell(Fec fec) {
    List<Object> words = new ArrayList<>();
    Collections.addAll(
        words,
        fec.mode(),
        fec.correctedBits(),
        fec.correctedBlocks(),
        fec.uncorrectableBlocks(),
        fec.symbolErrors(),
        fec.receivedBits());
    for (Fec.Lane lane : fec.lanes()) {
      Collections.addAll(
          words, lane.correctedBits(), lane.correctedBlocks(), lane.uncorrectableBlocks());
    }
    return words;
  }

  private static List<?> spell(List<Cable.Reporter> all) {
    List<Object> words = new ArrayList<>();
    for (Cable.Reporter each : all) {
      Collections.addAll(
          words,
          each.handle(),
          each.name(),
          each.healthy(),
          OptionalLong.of(each.errors()),
          OptionalLong.of(each.recoveries()));
    }
    return words;
  }

  private static List<?> spell(ModuleMemory memory) {
    List<Object> words = new ArrayList<>();
    memory
        .runs()
        .forEach((at, run) -> Collections.addAll(words, at, HexFormat.of().formatHex(run)));
    memory.notes().forEach(note -> Collections.addAll(words, "note", note));
    return words;
  }

  /**
   * Returns the source that a section stands for.
   *
   * @throws IllegalArgumentException if the line that was fetched last is malformed
   */
  public static CableSource read(List<String> lines) {
    CableSection section = new CableSection();
    for (String line : lines) {
      try {
        section.take(
            WORDS.splitToList(line).stream().map(word -> URLDecoder.decode(word, UTF_8)).toList());
      } catch (NoSuchElementException e) {
        throw new IllegalArgumentException("the line ends too soon", e);
      }
    }
    return section;
  }

  private void take(List<String> line) {
    Iterator<String> words = line.iterator();
    String question = words.next();
    String of = words.next();
    if (line.size() == 5 && line.get(2).equals("failed")) {
      Problem.Kind kind =
          Enums.getIfPresent(Problem.Kind.class, line.get(3)).or(Problem.Kind.FAILED);
      failures.put(question + " " + of, new RdmaException(kind, line.get(4), null));
      return;
    }
    switch (question) {
      case "link" -> {
        Optional<Boolean> up = text(words).map(Boolean::valueOf);
        OptionalLong losses = count(words);
        links.put(of, new Link(up, text(words), losses));
      }
      case "fec" ->
          fecs.put(
              of,
              new Fec(
                  text(words),
                  count(words),
                  count(words),
                  count(words),
                  count(words),
                  count(words),
                  lanes(words)));
      case "module" -> modules.put(of, memory(words));
      case "reporters" -> {
        List<Cable.Reporter> all = new ArrayList<>();
        while (words.hasNext()) {
          all.add(
              new Cable.Reporter(
                  words.next(),
                  words.next(),
                  Boolean.parseBoolean(words.next()),
                  count(words).orElseThrow(),
                  count(words).orElseThrow()));
        }
        reporters.put(of, all);
      }
      default -> {} // A later release asks more.
    }
  }

  private static ImmutableList<Fec.Lane> lanes(Iterator<String> words) {
    List<Fec.Lane> lanes = new ArrayList<>();
    while (words.hasNext()) {
      lanes.add(new Fec.Lane(lanes.size() + 1, count(words), count(words), count(words)));
    }
    return ImmutableList.copyOf(lanes);
  }

  private static ModuleMemory memory(Iterator<String> words) {
    ModuleMemory memory = new ModuleMemory();
    while (words.hasNext()) {
      String place = words.next();
      if (place.equals("note")) {
        memory.note(words.next());
      } else {
        checkArgument(place.matches("\\d{1,5}"), "expected a place in the module's memory");
        memory.put(Integer.parseInt(place), HexFormat.of().parseHex(words.next()));
      }
    }
    return memory;
  }

  private static Optional<String> text(Iterator<String> words) {
    return Optional.of(words.next()).filter(word -> !word.equals(NONE));
  }

  private static OptionalLong count(Iterator<String> words) {
    Optional<String> word = text(words);
    checkArgument(word.orElse("0").matches("\\d{1,20}"), "expected a count or a dash");
    return word.stream().mapToLong(Long::parseUnsignedLong).findAny();
  }

  @Override
  public Link link(String netdev) {
    return answer(links, "link", netdev);
  }

  @Override
  public Fec fec(String netdev) {
    return answer(fecs, "fec", netdev);
  }

  @Override
  public ModuleMemory module(String netdev) {
    return answer(modules, "module", netdev);
  }

  @Override
  public List<Cable.Reporter> reporters(String handle) {
    return answer(reporters, "reporters", handle);
  }

  private <T> T answer(Map<String, T> answers, String question, String of) {
    T answer = answers.get(of);
    if (answer == null) {
      throw failures.getOrDefault(
          question + " " + of,
          new RdmaException(Problem.Kind.UNSUPPORTED, "the capture does not have this", null));
    }
    return answer;
  }
}
