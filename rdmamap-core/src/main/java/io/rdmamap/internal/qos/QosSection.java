package io.rdmamap.internal.qos;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Enums;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.fs.Text;
import io.rdmamap.qos.EtsClass;
import io.rdmamap.qos.NetdevQos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A {@link QosSource}'s answers as a section of a capture. A line {@code netdev NAME} is followed
 * by a line for each setting that is known: a word, then its values.
 */
public final class QosSection {
  public static final String NAME = "qos";

  private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();

  private QosSection() {}

  /** Asks the source about each of these netdevs, and returns the lines. */
  public static List<String> write(
      Iterable<String> netdevs, QosSource source, UnaryOperator<String> maskNames) {
    List<String> lines = new ArrayList<>();
    for (String netdev : netdevs) {
      lines.add("netdev " + netdev);
      try {
        write(source.query(netdev), lines);
      } catch (RdmaException e) {
        lines.add("failed " + e.kind() + " " + e.getMessage());
      }
    }
    return lines.stream().map(maskNames).toList();
  }

  private static void write(NetdevQos qos, List<String> lines) {
    qos.whyNoDcb().ifPresent(why -> lines.add("no-dcb " + why));
    qos.managedByFirmware().ifPresent(is -> lines.add("managed " + (is ? "firmware" : "host")));
    qos.pfcPriorities().ifPresent(on -> lines.add(line(on, "pfc")));
    qos.pfcDelay().ifPresent(delay -> lines.add("delay " + delay));
    qos.globalPause().ifPresent(pause -> lines.add("pause " + pause));
    qos.trust().ifPresent(trust -> lines.add("trust " + trust));
    for (int priority : new TreeSet<>(qos.dscpToPriority().values())) {
      Set<Integer> dscps = Maps.filterValues(qos.dscpToPriority(), to -> to == priority).keySet();
      lines.add(line(dscps, "priority", priority));
    }
    qos.defaultPriority().ifPresent(priority -> lines.add("default " + priority));
    qos.rocePriority().ifPresent(priority -> lines.add("roce " + priority));
    for (EtsClass ets : qos.etsClasses()) {
      long most = ets.maxBitsPerSecond().orElse(0);
      lines.add(
          line(ets.priorities(), "class", ets.number(), ets.algorithm(), ets.percent(), most));
    }
  }

  private static String line(Set<Integer> last, Object... first) {
    return Joiner.on(' ').join(Iterables.concat(Arrays.asList(first), last));
  }

  /**
   * Returns the source that answers as the lines say.
   *
   * @throws IllegalArgumentException at the first line that makes no sense
   */
  public static QosSource read(List<String> lines) {
    Map<String, NetdevQos> answers = new HashMap<>();
    Map<String, Supplier<RdmaException>> failures = new HashMap<>();
    String netdev = null;
    for (String line : lines) {
      List<String> parts = WORDS.limit(2).splitToList(line.strip());
      String word = Iterables.getFirst(parts, "");
      String rest = parts.size() == 2 ? parts.get(1) : "";
      if ("netdev".equals(word)) {
        netdev = rest;
        checkArgument(
            answers.put(rest, NetdevQos.builder(rest).build()) == null, "%s appears twice", line);
      } else if (netdev == null) {
        throw new IllegalArgumentException("expected \"netdev NAME\" first");
      } else if ("failed".equals(word)) {
        List<String> why = WORDS.limit(2).splitToList(rest);
        checkArgument(why.size() == 2, "expected a kind and a message");
        Problem.Kind kind =
            Enums.getIfPresent(Problem.Kind.class, why.get(0)).or(Problem.Kind.FAILED);
        failures.put(netdev, () -> new RdmaException(kind, why.get(1), null));
      } else {
        answers.put(netdev, with(requireNonNull(answers.get(netdev)), requireNonNull(word), rest));
      }
    }
    return name -> {
      Supplier<RdmaException> failure = failures.get(name);
      if (failure != null) {
        throw failure.get();
      }
      return answers.getOrDefault(
          name, NetdevQos.builder(name).whyNoDcb("the capture does not have it").build());
    };
  }

  private static NetdevQos with(NetdevQos before, String word, String rest) {
    NetdevQos.Builder qos = before.toBuilder();
    List<String> values = WORDS.splitToList(rest);
    switch (word) {
      case "no-dcb" -> qos.whyNoDcb(rest);
      case "managed" -> qos.managedByFirmware(rest.equals("firmware"));
      case "pfc" -> qos.pfcPriorities(numbers(values, 0));
      case "delay" -> qos.pfcDelay(number(rest));
      case "pause" -> qos.globalPause(constant(NetdevQos.GlobalPause.class, rest));
      case "trust" -> qos.trust(constant(NetdevQos.Trust.class, rest));
      case "default" -> qos.defaultPriority(number(rest));
      case "roce" -> qos.rocePriority(number(rest));
      case "priority" -> {
        checkArgument(values.size() > 1, "expected a priority and its DSCPs");
        Map<Integer, Integer> map = new HashMap<>(before.dscpToPriority());
        numbers(values, 1).forEach(dscp -> map.put(dscp, number(values.get(0))));
        qos.dscpToPriority(map);
      }
      case "class" -> {
        checkArgument(before.etsClasses().size() < 8, "a netdev has at most 8 classes");
        qos.etsClasses(Iterables.concat(before.etsClasses(), List.of(etsClass(values))));
      }
      default -> {} // A later release may write more settings.
    }
    return qos.build();
  }

  private static EtsClass etsClass(List<String> values) {
    checkArgument(
        values.size() > 4 && values.get(3).matches("\\d{1,18}"),
        "expected a class, its algorithm, share, rate limit and priorities");
    long most = Long.parseLong(values.get(3));
    return new EtsClass(
        number(values.get(0)),
        ImmutableSortedSet.copyOf(numbers(values, 4)),
        Enums.getIfPresent(EtsClass.Algorithm.class, values.get(1)).or(EtsClass.Algorithm.UNKNOWN),
        number(values.get(2)),
        most == 0 ? OptionalLong.empty() : OptionalLong.of(most));
  }

  private static List<Integer> numbers(List<String> values, int from) {
    return values.stream().skip(from).map(QosSection::number).toList();
  }

  private static int number(String text) {
    int value = Text.index(text);
    checkArgument(value >= 0, "expected a number, not \"%s\"", Text.abbreviate(text));
    return value;
  }

  private static <E extends Enum<E>> E constant(Class<E> type, String text) {
    E constant = Enums.getIfPresent(type, text).orNull();
    checkArgument(constant != null, "expected one of %s", EnumSet.allOf(type));
    return constant;
  }
}
