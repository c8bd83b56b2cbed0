package io.rdmamap.fabric.internal;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.Reading;
import io.rdmamap.fabric.internal.CounterField.Family;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which counters of a port are read, and which of them from PortCountersExtended. */
public final class CounterLayout {
  /** The port number that stands for the sum over a switch's ports. */
  public static final int ALL_PORTS = 255;

  /** What each counter gives as its source. */
  private static final String SOURCE = "fabric";

  /** The catalogue's section for error counters of 64 bits, which sysfs never shows. */
  private static final String WIDE_SECTION = "extended-pma";

  private static final int PORT_COUNTERS = 0x12;
  private static final int PORT_COUNTERS_EXTENDED = 0x1d;
  private static final Map<List<Boolean>, CounterLayout> COMPLETE = new ConcurrentHashMap<>();

  /** The error counters that every agent has, in one MAD. */
  public static final CounterLayout ERRORS = new CounterLayout(Set.of(Family.ERROR), false, false);

  static final CounterLayout WIDE_ERRORS = new CounterLayout(Set.of(Family.ERROR), false, true);

  private final ImmutableList<CounterField> fields;
  private final Set<Family> wide;
  private final boolean needsNarrow;
  private final CounterSet zeros;

  private CounterLayout(Set<Family> families, boolean wideTraffic, boolean wideErrors) {
    this.wide =
        Sets.immutableEnumSet(
            Sets.filter(
                families,
                it -> it == Family.CAST || (it == Family.TRAFFIC ? wideTraffic : wideErrors)));
    this.needsNarrow = wide.size() < families.size();
    this.fields =
        ImmutableList.copyOf(
            Iterables.filter(CounterField.ALL, it -> families.contains(it.family())));
    List<String> names = Lists.transform(fields, CounterField::name);
    var infos =
        CounterInfo.describe(
            CounterGroup.PORT, names, wide.contains(Family.ERROR) ? WIDE_SECTION : null);
    this.zeros =
        CounterSet.of(
            CounterGroup.PORT,
            Lists.transform(infos, info -> Counter.of(info, Reading.of(0), SOURCE)));
  }

  /** Returns all that an agent has. With wide errors that is one MAD, and else one or two. */
  public static CounterLayout of(boolean wideTraffic, boolean casts, boolean wideErrors) {
    return COMPLETE.computeIfAbsent(
        List.of(wideTraffic, casts, wideErrors),
        unused -> {
          Set<Family> families =
              Sets.filter(EnumSet.allOf(Family.class), it -> casts || it != Family.CAST);
          return new CounterLayout(families, wideTraffic, wideErrors);
        });
  }

  /** Returns the fewest MADs that hold these counters, at the widths that sysfs gives them. */
  static CounterLayout asSysfs(List<String> names, boolean wideTraffic) {
    var wanted = CounterField.ALL.stream().filter(field -> names.contains(field.name()));
    return new CounterLayout(
        wanted.map(CounterField::family).collect(toImmutableSet()), wideTraffic, false);
  }

  /** Returns where a counter is among the values; -1 if it is not. */
  int indexOf(String name) {
    return Lists.transform(fields, CounterField::name).indexOf(name);
  }

  boolean isExtended(Family family) {
    return wide.contains(family);
  }

  /** Asks for a port's counters. What one of two MADs brought survives the other's failure. */
  public void ask(Agent agent, int port, boolean ofSwitch, Consumer<Values> then) {
    Values values = new Values();
    if (needsNarrow) {
      values.ask(agent, port, ofSwitch, false, then);
    }
    if (!wide.isEmpty()) {
      values.ask(agent, port, ofSwitch, true, then);
    }
  }

  /** Returns the counters of a port that could not be asked. */
  public Values failed(Failure failure) {
    return new Values().lose(failure, false).lose(failure, true);
  }

  /** One port's counters. They do not change once they are handed out. */
  public final class Values {
    private final long[] numbers = new long[fields.size()];
    private @Nullable Failure narrowFailure;
    private @Nullable Failure wideFailure;
    private int outstanding;

    private Values() {}

    private boolean isWide(int index) {
      return wide.contains(fields.get(index).family());
    }

    private void ask(
        Agent agent, int port, boolean ofSwitch, boolean extended, Consumer<Values> then) {
      outstanding++;
      int attribute = extended ? PORT_COUNTERS_EXTENDED : PORT_COUNTERS;
      agent.ask(
          Request.performance(attribute, port, ofSwitch, data -> data),
          data -> take(data, extended).arrived(then),
          failure -> lose(failure, extended).arrived(then));
    }

    private void arrived(Consumer<Values> then) {
      if (--outstanding == 0) {
        then.accept(this);
      }
    }

    private Values take(ByteBuffer data, boolean extended) {
      for (int i = 0; i < numbers.length; i++) {
        if (isWide(i) == extended) {
          numbers[i] = extended ? fields.get(i).wide(data) : fields.get(i).narrow(data);
        }
      }
      return this;
    }

    private Values lose(Failure failure, boolean extended) {
      wideFailure = extended ? failure : wideFailure;
      narrowFailure = extended ? narrowFailure : failure;
      return this;
    }

    long number(int index) {
      return numbers[index];
    }

    /** Returns why some or all of the counters are missing. */
    public @Nullable Failure failure() {
      return narrowFailure != null ? narrowFailure : wideFailure;
    }

    /** Returns whether all were read, and all are 0. */
    public boolean isZero() {
      for (long number : numbers) {
        if (number != 0) {
          return false;
        }
      }
      return failure() == null;
    }

    /** Returns whether both were read, and have the same numbers. */
    public boolean isSameAs(Values other) {
      return failure() == null && other.failure() == null && Arrays.equals(numbers, other.numbers);
    }

    /** Returns whether these ports were all read, and add up to this. */
    public boolean isSumOf(Values[] ports) {
      long[] rest = numbers.clone();
      for (Values port : ports) {
        for (int i = 0; i < rest.length; i++) {
          rest[i] -= port.numbers[i];
        }
      }
      return Arrays.stream(rest).allMatch(number -> number == 0)
          && Arrays.stream(ports).allMatch(port -> port.failure() == null);
    }

    /**
     * Returns whether a narrow counter may have stopped. In a sum of ports 255 is suspect at any
     * width, as ibsim's stops there for discards.
     */
    public boolean mayBeFull(boolean isSum) {
      for (int i = 0; i < numbers.length; i++) {
        if (!isWide(i)
            && (numbers[i] == fields.get(i).narrowCeiling() || (isSum && numbers[i] == 0xff))) {
          return true;
        }
      }
      return false;
    }

    /** Returns the counters as sysfs's {@code counters} folder would give them. */
    public CounterSet toSet() {
      if (isZero()) {
        return zeros;
      }
      Map<String, Reading> missing = new HashMap<>();
      for (int i = 0; i < numbers.length; i++) {
        Failure failure = isWide(i) ? wideFailure : narrowFailure;
        if (failure != null) {
          missing.put(fields.get(i).name(), failure.reading());
        }
      }
      return zeros.withValues(numbers, missing);
    }
  }
}
