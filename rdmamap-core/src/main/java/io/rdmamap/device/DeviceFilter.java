package io.rdmamap.device;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses devices and ports by name, link layer or rate. Names are applied before anything is read,
 * so nothing under a device that they leave out is opened. Immutable.
 */
public final class DeviceFilter {
  private static final DeviceFilter ALL = new DeviceFilter(List.of());

  /** The JDK's collections, since a first listing would wait for Guava's classes to load. */
  private final List<Clause> clauses;

  /** A port must have every one of these, so two leave none. */
  private final Set<LinkLayer> layers;

  private final long leastRate;

  private DeviceFilter(List<Clause> clauses) {
    this(clauses, Set.of(), 0);
  }

  private DeviceFilter(List<Clause> clauses, Set<LinkLayer> layers, long leastRate) {
    this.clauses = clauses;
    this.layers = layers;
    this.leastRate = leastRate;
  }

  /** Returns the filter that keeps everything. */
  public static DeviceFilter all() {
    return ALL;
  }

  /** Returns a filter that keeps only the devices with exactly these names. */
  public static DeviceFilter only(String... devices) {
    return only(named(devices));
  }

  /** Returns a filter that keeps only what one of the terms matches; nothing, if there are none. */
  public static DeviceFilter only(Iterable<Term> terms) {
    return new DeviceFilter(List.of(new Clause(false, ImmutableList.copyOf(terms))));
  }

  /** Returns a filter that keeps only these ports. */
  public static DeviceFilter onlyPorts(Collection<PortId> ports) {
    return only(ports.stream().map(id -> Term.named(id.device()).port(id.number())).toList());
  }

  /** Returns a filter that keeps all but the devices with exactly these names. */
  public static DeviceFilter except(String... devices) {
    return except(named(devices));
  }

  /** Returns a filter that keeps all but what one of the terms matches. */
  public static DeviceFilter except(Iterable<Term> terms) {
    return new DeviceFilter(List.of(new Clause(true, ImmutableList.copyOf(terms))));
  }

  /** Returns a filter that keeps the ports of one link layer, and any whose own is unreadable. */
  public static DeviceFilter linkLayer(LinkLayer layer) {
    return new DeviceFilter(List.of(), Set.of(layer), 0);
  }

  /**
   * Returns a filter that keeps the ports whose rate is at least this at the time. It also keeps
   * those that cannot be ruled out: EFA, and any whose rate is unreadable. A port that is down
   * reports a low rate, and a host that applies this filter pays for reading each port's.
   */
  public static DeviceFilter rateAtLeast(long bitsPerSecond) {
    checkArgument(bitsPerSecond > 0, "a least rate is positive, not %s", bitsPerSecond);
    return new DeviceFilter(List.of(), Set.of(), bitsPerSecond);
  }

  private static List<Term> named(String... devices) {
    return Arrays.stream(devices).map(Term::named).toList();
  }

  /** Returns a filter that keeps what both this one and {@code other} keep. */
  public DeviceFilter and(DeviceFilter other) {
    return new DeviceFilter(
        Stream.concat(clauses.stream(), other.clauses.stream()).toList(),
        new LinkedHashSet<>(Stream.concat(layers.stream(), other.layers.stream()).toList()),
        Math.max(leastRate, other.leastRate));
  }

  /** Returns whether the device is kept by name, though perhaps not with all of its ports. */
  public boolean includesDevice(String device) {
    for (Clause clause : clauses) {
      if (!clause.keepsDevice(device)) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether the port is kept by name. */
  public boolean includesPort(PortId port) {
    for (Clause clause : clauses) {
      if (!clause.keepsPort(port)) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether the port is kept, by its name and by its link. */
  public boolean includes(RdmaPort port) {
    LinkLayer layer = port.linkLayer();
    return includesPort(port.id())
        && (!layer.isKnown() || layers.stream().allMatch(layer::equals))
        && (layer.equals(LinkLayer.UNSPECIFIED)
            || port.rate().map(rate -> rate.bitsPerSecond() >= leastRate).orElse(true));
  }

  /** Returns whether the filter asks for a link layer or a rate, so that names do not settle it. */
  public boolean selectsByLink() {
    return !layers.isEmpty() || selectsByRate();
  }

  /** Returns whether the filter asks for a least rate. */
  public boolean selectsByRate() {
    return leastRate > 0;
  }

  /** Returns whether the port is kept because a term spells out its device's whole name. */
  public boolean namesDeviceOf(PortId port) {
    for (Clause clause : clauses) {
      if (!clause.excluding() && clause.byName().containsKey(port.device())) {
        return includesPort(port);
      }
    }
    return false;
  }

  /** Returns the names that the filter gives in full, of the devices to keep. */
  public ImmutableSet<String> names() {
    return clauses.stream()
        .filter(clause -> !clause.excluding())
        .flatMap(clause -> clause.terms().stream())
        .filter(term -> !term.prefix() && includesDevice(term.name()))
        .map(Term::name)
        .collect(toImmutableSet());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeviceFilter filter
        && clauses.equals(filter.clauses)
        && layers.equals(filter.layers)
        && leastRate == filter.leastRate;
  }

  @Override
  public int hashCode() {
    return Objects.hash(clauses, layers, leastRate);
  }

  @Override
  public String toString() {
    List<Object> parts = new ArrayList<>(clauses);
    layers.forEach(layer -> parts.add("on " + layer));
    if (selectsByRate()) {
      parts.add(
          "at least "
              + BigDecimal.valueOf(leastRate, 9).stripTrailingZeros().toPlainString()
              + " Gb/s");
    }
    return parts.isEmpty() ? "all devices" : Joiner.on(" and ").join(parts);
  }

  /**
   * A device name or the start of one, and perhaps a port number.
   *
   * @param prefix whether the name is only the start of one
   */
  public record Term(String name, boolean prefix, OptionalInt number) {
    /** Returns a term for every port of the device with exactly this name. */
    public static Term named(String device) {
      return new Term(device, false, OptionalInt.empty());
    }

    /** Returns a term for a prefix. Take care: {@code mlx5_1} also matches {@code mlx5_11}. */
    public static Term startingWith(String prefix) {
      return new Term(prefix, true, OptionalInt.empty());
    }

    /** Returns this term narrowed to one port number. */
    public Term port(int number) {
      checkArgument(number >= 0, "a port number is not negative: %s", number);
      return new Term(name(), prefix(), OptionalInt.of(number));
    }

    boolean matches(String device) {
      return prefix() ? device.startsWith(name()) : device.equals(name());
    }

    @Override
    public String toString() {
      return name()
          + (prefix() ? "*" : "")
          + (number().isPresent() ? "/" + number().getAsInt() : "");
    }
  }

  /** A filter can name thousands of devices, so whole names are looked up, not searched for. */
  private record Clause(
      boolean excluding,
      ImmutableList<Term> terms,
      ImmutableListMultimap<String, Term> byName,
      List<Term> prefixes) {
    Clause(boolean excluding, ImmutableList<Term> terms) {
      this(
          excluding,
          terms,
          Multimaps.index(terms, Term::name),
          terms.stream().filter(Term::prefix).toList());
    }

    Iterable<Term> candidates(String device) {
      return Iterables.concat(byName.get(device), prefixes);
    }

    boolean keepsDevice(String device) {
      for (Term term : candidates(device)) {
        // Excluding one port leaves the device's others.
        if (term.matches(device) && !(excluding && term.number().isPresent())) {
          return !excluding;
        }
      }
      return excluding;
    }

    boolean keepsPort(PortId port) {
      for (Term term : candidates(port.device())) {
        if (term.matches(port.device()) && term.number().orElse(port.number()) == port.number()) {
          return !excluding;
        }
      }
      return excluding;
    }

    @Override
    public String toString() {
      return (excluding ? "except " : "only ") + terms;
    }
  }
}
