package io.rdmamap.health;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.call.Sleeper;
import io.rdmamap.placement.Expectation;
import io.rdmamap.placement.Rails;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;

/** Rules, what the host should look like, and which ports count. Immutable and thread-safe. */
public final class HealthPolicy implements Function<RdmaHost, Evidence> {
  private static final HealthPolicy STANDARD =
      new Builder().addAll(Rule.standard()).addAll(CounterRules.ALL).build();

  private final ImmutableMap<String, HealthRule> rules;
  private final ImmutableMap<String, Severity> severities;
  private final ImmutableSet<String> required;
  private final DeviceFilter scope;
  private final Expectation expected;
  private final ImmutableList<RuleProvider> providers;
  private final ImmutableList<Probe<?>> probes;

  private HealthPolicy(Builder builder) {
    this.rules = ImmutableMap.copyOf(builder.rules);
    this.severities = ImmutableMap.copyOf(builder.severities);
    this.required = ImmutableSet.copyOf(builder.required);
    this.scope = builder.scope;
    this.expected = builder.expected;
    this.providers = ImmutableList.copyOf(builder.providers);
    this.probes =
        rules().stream().flatMap(rule -> rule.probes().stream()).collect(toImmutableList());
    Map<Object, Probe<?>> seen = new HashMap<>();
    for (Probe<?> probe : probes) {
      for (Object key : List.of(probe.name(), probe.type())) {
        Probe<?> first = seen.computeIfAbsent(key, unused -> probe);
        checkArgument(
            first.name().equals(probe.name()) && first.type().equals(probe.type()),
            "the probes %s of %s and %s of %s must have both name and type in common, or neither",
            first,
            first.type(),
            probe,
            probe.type());
      }
    }
  }

  /** Returns the core's rules, on every port that is in use, with no expectations. */
  public static HealthPolicy standard() {
    return STANDARD;
  }

  /**
   * Returns {@link #standard()} with the rules of every {@link RuleProvider} that is present, such
   * as those of the ethtool and netlink modules. With both, it is the policy of {@code rdmamap
   * doctor}.
   */
  public static HealthPolicy installed() {
    Builder builder = builder();
    ServiceLoader.load(RuleProvider.class, HealthPolicy.class.getClassLoader())
        .forEach(builder.providers::add);
    builder.providers.stream()
        .flatMap(provider -> provider.rules().stream())
        .sorted(Comparator.comparing(HealthRule::name))
        .forEach(builder::add);
    return builder.build();
  }

  /**
   * Returns {@link #installed()} with the rules about a job: locked memory, the rdma cgroup,
   * GPUDirect and ARP. It is the policy of {@code rdmamap doctor --ready}. The limits that it
   * judges are this process's, unless the host is {@linkplain RdmaHost#ofProcess another's}.
   */
  public static HealthPolicy ready() {
    return installed().toBuilder().addAll(Rule.aboutJobs()).build();
  }

  /** Returns a builder that starts from {@link #standard()}. */
  public static Builder builder() {
    return STANDARD.toBuilder();
  }

  /** Returns a builder that starts from this policy. */
  public Builder toBuilder() {
    Builder builder = new Builder().scope(scope).expect(expected);
    builder.rules.putAll(rules);
    builder.providers.addAll(providers);
    builder.severities.putAll(severities);
    builder.required.addAll(required);
    return builder;
  }

  /** Returns the rules, in the order in which they run. */
  public ImmutableList<HealthRule> rules() {
    return rules.values().asList();
  }

  /** Returns the counters that the rules need, each on its own devices, within the scope. */
  public CounterSelection counters() {
    return rules.values().stream()
        .map(HealthRule::counters)
        .reduce(CounterSelection.named(), CounterSelection::or)
        .on(scope);
  }

  /** Looks at a host once, and judges it. No rule about a rate can be applied. */
  public HealthReport examine(RdmaHost host) {
    return judge(gather(host));
  }

  /** Looks at a host before and after an interval, for which it sleeps, and judges it. */
  public HealthReport examine(RdmaHost host, Duration interval) throws InterruptedException {
    return judge(gather(host, interval));
  }

  /**
   * Reads all that the rules need. Any two looks can be joined with {@link Evidence#since}. A
   * host's deadline applies to the inventory, to the counters, and to all probes together.
   */
  public Evidence gather(RdmaHost host) {
    Duration window =
        Streams.stream(Iterables.filter(rules.values(), CounterRule.class))
            .flatMap(CounterRule::windows)
            .max(Comparator.naturalOrder())
            .orElse(Duration.ZERO);
    return new Gathering(scope, counters(), window, providers)
        .look(host, Lists.asList(Inspection.CLUES, probes.toArray(Probe<?>[]::new)));
  }

  /** Gathers evidence before and after an interval, for which it sleeps. */
  public Evidence gather(RdmaHost host, Duration interval) throws InterruptedException {
    checkArgument(!interval.isNegative(), "an interval is not negative: %s", interval);
    Evidence before = gather(host);
    host.source(Sleeper.class).orElse(time -> NANOSECONDS.sleep(time.toNanos())).sleep(interval);
    return gather(host).since(before);
  }

  /** The same as {@link #gather(RdmaHost)}. */
  public Evidence look(RdmaHost host) {
    return gather(host);
  }

  /** The same as {@link #gather(RdmaHost)}, for {@link RdmaHost#evidence}. */
  @Override
  public Evidence apply(RdmaHost host) {
    return gather(host);
  }

  /**
   * Applies every rule. Reads nothing. A rule that throws costs only its own findings, and makes
   * the verdict {@code UNKNOWN} at best, as does having no port to judge.
   */
  public HealthReport judge(Evidence evidence) {
    return new Judging(rules, scope, expected, severities, required).judge(evidence);
  }

  /** Returns the rails that {@link #judge} goes by. Reads nothing. */
  public Rails rails(Evidence evidence) {
    return Inspection.railsIn(evidence, scope, expected);
  }

  @Override
  public String toString() {
    return "HealthPolicy{rules=" + rules.keySet() + ", " + scope + ", " + expected + "}";
  }

  /**
   * Builds a {@link HealthPolicy}. Not thread-safe. A method that takes a rule's name throws {@link
   * IllegalArgumentException} if there is no such rule, and names those that there are.
   */
  public static final class Builder {
    private final Map<String, HealthRule> rules = new LinkedHashMap<>();
    private final Map<String, Severity> severities = new HashMap<>();
    private final Set<String> required = new HashSet<>();
    private final List<RuleProvider> providers = new ArrayList<>();
    private DeviceFilter scope = DeviceFilter.all();
    private Expectation expected = Expectation.none();

    private Builder() {}

    /** Sets the ports that count, for all rules alike. Leave a management NIC out with this. */
    public Builder scope(DeviceFilter scope) {
      this.scope = requireNonNull(scope);
      return this;
    }

    /** Sets what is declared about the rails, in place of all that was declared before. */
    public Builder expect(Expectation expected) {
      this.expected = requireNonNull(expected);
      return this;
    }

    /** Adds ports that must exist and be sound; see {@link Expectation#ports}. */
    public Builder expectPorts(Collection<PortId> ports) {
      return expect(expected.withPorts(ports));
    }

    /** Sets how many rails must be sound, at {@link #expectRate} or more if that is set. */
    public Builder expectActivePorts(int count) {
      return expect(expected.withCount(count));
    }

    /** Sets the least rate of the rails. */
    public Builder expectRate(long bitsPerSecond) {
      return expect(expected.withRate(bitsPerSecond));
    }

    /** Adds a rule, in place of any that has its name. */
    public Builder add(HealthRule rule) {
      rules.put(requireNonNull(rule.name()), rule);
      return this;
    }

    private Builder addAll(List<? extends HealthRule> more) {
      more.forEach(this::add);
      return this;
    }

    /**
     * Gives a {@link CounterRule} one limit in place of its own; see {@link CounterRule#over}.
     *
     * @throws IllegalArgumentException if the rule is of another kind
     */
    public Builder limit(String rule, long count, Duration window, Severity severity) {
      if (rules.get(known(rule)) instanceof CounterRule counting) {
        return add(counting.withoutLimits().over(count, window, severity));
      }
      throw new IllegalArgumentException("the rule " + rule + " has no limit on a counter");
    }

    public Builder remove(String rule) {
      rules.remove(known(rule));
      severities.remove(rule);
      required.remove(rule);
      return this;
    }

    /** Gives this severity to every {@code DEGRADED} or {@code FAILED} finding of a rule. */
    public Builder severity(String rule, Severity severity) {
      severities.put(known(rule), requireNonNull(severity));
      return this;
    }

    /** Makes the verdict {@code UNKNOWN} at best wherever this rule lacks its inputs. */
    public Builder require(String rule) {
      required.add(known(rule));
      return this;
    }

    private String known(String rule) {
      String names = String.join(", ", rules.keySet());
      checkArgument(rules.containsKey(rule), "no rule \"%s\": the rules are %s", rule, names);
      return rule;
    }

    /**
     * Returns the policy.
     *
     * @throws IllegalArgumentException if an expected port is outside the scope, or two different
     *     probes have one name or one type
     */
    public HealthPolicy build() {
      for (PortId port : expected.ports()) {
        checkArgument(
            scope.includesPort(port), "%s is expected, but is out of scope (%s)", port, scope);
      }
      return new HealthPolicy(this);
    }
  }
}
