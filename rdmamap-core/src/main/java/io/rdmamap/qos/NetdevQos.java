package io.rdmamap.qos;

import com.google.auto.value.AutoBuilder;
import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * How one Ethernet netdev sorts traffic into priorities, and what it does for each. An empty
 * property is unknown, and never means off.
 *
 * @param netdev the netdev's name
 * @param whyNoDcb why the driver gave no data centre bridging (DCB) settings: PFC, ETS and the DSCP
 *     map
 * @param managedByFirmware whether the adapter's firmware, not the host, sets DCB, by negotiation
 *     with the switch
 * @param pfcPriorities the priorities with priority flow control, which are lossless
 * @param pfcDelay PFC's allowance for the link's delay. On mlx5 it is the cable's length in metres.
 * @param globalPause the setting that {@code ethtool -a} shows
 * @param trust the field that is trusted. Most drivers trust DSCP exactly when they have a DSCP
 *     map.
 * @param dscpToPriority the priority of each DSCP that is mapped; the highest, where it has several
 * @param defaultPriority the priority of a DSCP that is not in the map
 * @param rocePriority the priority that DCB's application table gives RoCE itself, as on Broadcom's
 *     adapters
 * @param etsClasses the classes that carry a priority, in order; none if unknown
 * @param ecnNotifyPriorities the priorities on which it answers ECN marks with congestion notices.
 *     MLNX_OFED only.
 * @param ecnReactPriorities the priorities on which it slows down for congestion notices. MLNX_OFED
 *     only.
 * @param cnpDscp the DSCP of congestion notices. MLNX_OFED only.
 * @param cnpPriority the priority of congestion notices. MLNX_OFED only.
 */
public record NetdevQos(
    String netdev,
    Optional<String> whyNoDcb,
    Optional<Boolean> managedByFirmware,
    Optional<ImmutableSortedSet<Integer>> pfcPriorities,
    OptionalInt pfcDelay,
    Optional<GlobalPause> globalPause,
    Optional<Trust> trust,
    ImmutableSortedMap<Integer, Integer> dscpToPriority,
    OptionalInt defaultPriority,
    OptionalInt rocePriority,
    ImmutableList<EtsClass> etsClasses,
    Optional<ImmutableSortedSet<Integer>> ecnNotifyPriorities,
    Optional<ImmutableSortedSet<Integer>> ecnReactPriorities,
    OptionalInt cnpDscp,
    OptionalInt cnpPriority) {
  /** Which field of a packet chooses its priority. */
  public enum Trust {
    /** The IP header's DSCP. */
    DSCP,
    /** The priority code point of the VLAN tag. */
    PCP
  }

  /** The directions in which IEEE 802.3x pause, which stops all priorities at once, is set on. */
  public enum GlobalPause {
    OFF,
    RX,
    TX,
    BOTH
  }

  /** Checks that each priority and DSCP is in range. */
  public NetdevQos {
    pfcPriorities = pfcPriorities.map(Limits::priorities);
    ecnNotifyPriorities = ecnNotifyPriorities.map(Limits::priorities);
    ecnReactPriorities = ecnReactPriorities.map(Limits::priorities);
    dscpToPriority.keySet().forEach(Limits::dscp);
    dscpToPriority.values().forEach(Limits::priority);
    defaultPriority.ifPresent(Limits::priority);
    rocePriority.ifPresent(Limits::priority);
    cnpDscp.ifPresent(Limits::dscp);
    cnpPriority.ifPresent(Limits::priority);
  }

  /** Starts a netdev of which nothing is known. */
  public static Builder builder(String netdev) {
    return new AutoBuilder_NetdevQos_Builder()
        .netdev(netdev)
        .dscpToPriority(Map.of())
        .etsClasses(List.of());
  }

  /** Returns the priority that the map gives a DSCP, whether or not DSCP is trusted. */
  public OptionalInt priorityOf(int dscp) {
    Integer mapped = dscpToPriority().get(dscp);
    return mapped == null ? defaultPriority() : OptionalInt.of(mapped);
  }

  /**
   * Returns the known settings that netdevs of one fabric should share, as text by name. The names
   * and the spelling are stable, since the profiles that users keep hold them.
   */
  public ImmutableMap<String, String> settings() {
    ImmutableMap.Builder<String, String> known = ImmutableMap.builder();
    pfcPriorities().ifPresent(on -> known.put("PFC priorities", list(on)));
    globalPause().ifPresent(pause -> known.put("global pause", pause.name()));
    trust().ifPresent(field -> known.put("trust", field.name()));
    if (!dscpToPriority().isEmpty()) {
      known.put("DSCP map", dscpRuns());
    }
    rocePriority().ifPresent(priority -> known.put("RoCE priority", Integer.toString(priority)));
    if (!etsClasses().isEmpty()) {
      known.put("ETS", Joiner.on("; ").join(etsClasses()));
    }
    ecnNotifyPriorities().ifPresent(on -> known.put("ECN notify priorities", list(on)));
    ecnReactPriorities().ifPresent(on -> known.put("ECN react priorities", list(on)));
    cnpDscp().ifPresent(dscp -> known.put("CNP DSCP", Integer.toString(dscp)));
    cnpPriority().ifPresent(priority -> known.put("CNP priority", Integer.toString(priority)));
    return known.build();
  }

  private static String list(Set<Integer> priorities) {
    return priorities.isEmpty() ? "none" : Joiner.on(',').join(priorities);
  }

  /** As {@code 0-7:0 26:3}. */
  private String dscpRuns() {
    List<String> runs = new ArrayList<>();
    int first = 0;
    for (Map.Entry<Integer, Integer> entry : dscpToPriority().entrySet()) {
      int dscp = entry.getKey();
      if (!entry.getValue().equals(dscpToPriority().get(dscp - 1))) {
        first = dscp;
      }
      if (!entry.getValue().equals(dscpToPriority().get(dscp + 1))) {
        runs.add((first == dscp ? "" : first + "-") + dscp + ":" + entry.getValue());
      }
    }
    return String.join(" ", runs);
  }

  /** Returns a builder that starts from this netdev. */
  public Builder toBuilder() {
    return new AutoBuilder_NetdevQos_Builder(this);
  }

  /** Builds a {@link NetdevQos}. Not thread-safe. */
  @AutoBuilder
  public abstract static class Builder {
    Builder() {}

    abstract Builder netdev(String name);

    public abstract Builder whyNoDcb(String why);

    public abstract Builder managedByFirmware(Boolean firmware);

    public final Builder pfcPriorities(Collection<Integer> priorities) {
      return pfcPriorities(Optional.of(Limits.priorities(priorities)));
    }

    abstract Builder pfcPriorities(Optional<ImmutableSortedSet<Integer>> priorities);

    public abstract Builder pfcDelay(int delay);

    public abstract Builder globalPause(GlobalPause pause);

    public abstract Builder trust(Trust trust);

    public abstract Builder dscpToPriority(Map<Integer, Integer> priorities);

    public abstract Builder defaultPriority(int priority);

    public abstract Builder rocePriority(int priority);

    public abstract Builder etsClasses(Iterable<EtsClass> classes);

    public final Builder ecnNotifyPriorities(Collection<Integer> priorities) {
      return ecnNotifyPriorities(Optional.of(Limits.priorities(priorities)));
    }

    abstract Builder ecnNotifyPriorities(Optional<ImmutableSortedSet<Integer>> priorities);

    public final Builder ecnReactPriorities(Collection<Integer> priorities) {
      return ecnReactPriorities(Optional.of(Limits.priorities(priorities)));
    }

    abstract Builder ecnReactPriorities(Optional<ImmutableSortedSet<Integer>> priorities);

    public abstract Builder cnpDscp(int dscp);

    public abstract Builder cnpPriority(int priority);

    /**
     * Returns the value.
     *
     * @throws IllegalArgumentException if a priority or a DSCP is out of range
     */
    public abstract NetdevQos build();
  }
}
