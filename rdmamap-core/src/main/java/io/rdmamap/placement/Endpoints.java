package io.rdmamap.placement;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.net.InetAddresses;
import io.rdmamap.device.Gid;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaPort;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the best GID of each port, among those that meet some conditions. Each condition returns a
 * narrower search, and {@link #list}, {@link #first} or {@link #explain} runs it. No match is an
 * empty answer, never index 0.
 *
 * <p>A GID table holds the addresses of every network namespace. On a port whose netdev is this
 * namespace's, another's GID is chosen only if {@link #withAddress} or {@link #onNetdev} asks for
 * it. In a container, the host's GIDs are the last resort.
 *
 * <p>A search is linear in the GIDs, and reads nothing but the addresses of their netdevs.
 */
public final class Endpoints {
  /** More than any rank that a policy gives. */
  private static final int LAST_RESORT = 1000;

  private static final Comparator<Candidate> ACTIVE_FIRST =
      Comparator.comparing(each -> !each.endpoint().state().equals(PortState.ACTIVE));
  private static final Comparator<Candidate> BEST_FIRST =
      Comparator.comparingInt(Candidate::rank)
          .thenComparing(each -> isSelfAssigned(each.endpoint()))
          .thenComparing(
              each -> each.endpoint().netdev().isEmpty() && each.endpoint().address().isPresent());

  private final List<RdmaPort> ports;
  private final InterfaceAddresses addresses;
  private final GidPolicy policy;
  private final Set<String> avoided;
  private final List<Condition> conditions;
  private final boolean anyOwnGid;

  /** One that {@code singlesOut} an address or a netdev is meant even for another namespace's. */
  private record Condition(Predicate<Binding> test, String otherwise, boolean singlesOut) {}

  /** An endpoint with its rank, which is negative if it is out; its reason then says why. */
  private record Candidate(Endpoint endpoint, int rank) {}

  private Endpoints(
      List<RdmaPort> ports,
      InterfaceAddresses addresses,
      GidPolicy policy,
      Set<String> avoided,
      List<Condition> conditions) {
    this.ports = ports;
    this.addresses = requireNonNull(addresses);
    this.policy = requireNonNull(policy);
    this.avoided = avoided;
    this.conditions = conditions;
    this.anyOwnGid =
        ports.stream().anyMatch(port -> port.gids().stream().anyMatch(gid -> isOwn(port, gid)));
  }

  /** Starts a search of these ports, in UCX's order. */
  public static Endpoints of(Iterable<RdmaPort> ports, InterfaceAddresses addresses) {
    return new Endpoints(
        ImmutableList.copyOf(ports), addresses, GidPolicy.ucx(), Set.of(), List.of());
  }

  /** Returns this search with another way to choose among a port's GIDs. */
  public Endpoints using(GidPolicy policy) {
    return new Endpoints(ports, addresses, policy, avoided, conditions);
  }

  /**
   * Returns this search with these netdevs, and no others, taken to be in another network
   * namespace. A name holds on every port, and one such as {@code mlx5_0/1/net1} on that port.
   */
  public Endpoints avoidingNetdevs(Collection<String> netdevs) {
    return new Endpoints(ports, addresses, policy, ImmutableSet.copyOf(netdevs), conditions);
  }

  /** Returns this search narrowed to one port. */
  public Endpoints onPort(PortId id) {
    List<RdmaPort> one = ports.stream().filter(port -> port.id().equals(id)).toList();
    return new Endpoints(one, addresses, policy, avoided, conditions);
  }

  /**
   * Returns this search narrowed to one of this host's own addresses. The zone of a link-local
   * address is not compared: add {@link #onNetdev}.
   */
  public Endpoints withAddress(InetAddress address) {
    Gid wanted = Gid.of(address);
    return where(
        at -> at.address().map(Gid::of).filter(wanted::equals).isPresent(),
        "not " + InetAddresses.toAddrString(address),
        true);
  }

  /** Returns this search narrowed to addresses in at least one of the subnets. */
  public Endpoints inSubnet(Subnet... subnets) {
    List<Subnet> allowed = List.of(subnets);
    return where(at -> isIn(at, allowed), "outside " + Joiner.on(" and ").join(allowed), false);
  }

  /** Returns this search without the addresses in any of the subnets. */
  public Endpoints outsideSubnet(Subnet... subnets) {
    List<Subnet> excluded = List.of(subnets);
    return where(at -> !isIn(at, excluded), "in an excluded subnet", false);
  }

  /** Returns this search narrowed to a netdev's own GIDs: a VLAN's are not its parent's. */
  public Endpoints onNetdev(String netdev) {
    Optional<String> wanted = Optional.of(netdev);
    return where(at -> at.netdev().equals(wanted), "not on " + netdev, true);
  }

  private static boolean isIn(Binding at, List<Subnet> subnets) {
    return subnets.stream().anyMatch(subnet -> at.address().filter(subnet::contains).isPresent());
  }

  private Endpoints where(Predicate<Binding> test, String otherwise, boolean singlesOut) {
    List<Condition> more = new ArrayList<>(conditions);
    more.add(new Condition(test, otherwise, singlesOut));
    return new Endpoints(ports, addresses, policy, avoided, more);
  }

  /** Returns the best match of each port that has one: active ports first, then in port order. */
  public ImmutableList<Endpoint> list() {
    return bestOfEachPort()
        .sorted(ACTIVE_FIRST)
        .map(Candidate::endpoint)
        .collect(toImmutableList());
  }

  /** Returns the best match of all: on an active port if there is one, then by the policy. */
  public Optional<Endpoint> first() {
    return bestOfEachPort().min(ACTIVE_FIRST.thenComparing(BEST_FIRST)).map(Candidate::endpoint);
  }

  private Stream<Candidate> bestOfEachPort() {
    return ports.stream().flatMap(port -> best(candidates(port)).stream());
  }

  /** Returns a line for people on every GID: why it was chosen, passed over or ruled out. */
  public ImmutableList<String> explain() {
    ImmutableList.Builder<String> lines = ImmutableList.builder();
    for (RdmaPort port : ports) {
      List<Candidate> candidates = candidates(port);
      Optional<Candidate> best = best(candidates);
      if (candidates.isEmpty()) {
        lines.add(port.id() + ": no GID is in use");
      }
      for (Candidate each : candidates) {
        String outcome =
            each.rank() < 0
                ? "ruled out"
                : each.equals(best.orElseThrow()) ? "chosen by " + policy : "passed over";
        lines.add(each.endpoint() + ": " + outcome + ": " + each.endpoint().reason());
      }
    }
    return lines.build();
  }

  /** Of equals, the first wins, and they come by index. */
  private static Optional<Candidate> best(List<Candidate> candidates) {
    return candidates.stream().filter(each -> each.rank() >= 0).sorted(BEST_FIRST).findFirst();
  }

  private List<Candidate> candidates(RdmaPort port) {
    List<Candidate> candidates = new ArrayList<>();
    List<Binding> bindings = null;
    Map<String, List<InetAddress>> known = new HashMap<>();
    InterfaceAddresses once = netdev -> known.computeIfAbsent(netdev, addresses::addressesOf);
    // Without gid_attrs, only a port's one netdev can be the entry's.
    boolean anyNetdev = port.gids().stream().anyMatch(entry -> entry.netdev().isPresent());
    Optional<String> sole =
        !anyNetdev && port.netdevs().size() == 1
            ? Optional.of(port.netdevs().get(0))
            : Optional.empty();
    for (GidEntry entry : port.gids()) {
      if (GidPolicy.isRoce(port, entry)) {
        Optional<String> netdev = anyNetdev ? entry.netdev() : sole;
        Binding binding = new Binding(netdev, Optional.of(GidPolicy.addressIn(entry)));
        candidates.add(judge(port, entry, binding, owner(port, entry, once)));
      } else {
        bindings = bindings != null ? bindings : bindings(port);
        for (Binding binding : bindings) {
          boolean ours = binding.netdev().filter(name -> isAvoided(port, name)).isEmpty();
          candidates.add(judge(port, entry, binding, ours ? Owner.US : Owner.OTHER));
        }
      }
    }
    return candidates;
  }

  private record Binding(Optional<String> netdev, Optional<InetAddress> address) {}

  /** Returns every address of the port's netdevs: IPv4, then IPv6, then link-local, then none. */
  private List<Binding> bindings(RdmaPort port) {
    List<Binding> found = new ArrayList<>();
    for (String netdev : port.netdevs()) {
      List<InetAddress> own = addresses.addressesOf(netdev);
      own.forEach(address -> found.add(new Binding(Optional.of(netdev), Optional.of(address))));
      if (own.isEmpty()) {
        found.add(new Binding(Optional.of(netdev), Optional.empty()));
      }
    }
    found.sort(Comparator.comparing(binding -> binding.address().map(GidPolicy::family).orElse(4)));
    return found.isEmpty() ? List.of(new Binding(Optional.empty(), Optional.empty())) : found;
  }

  /** An IPoIB or iWARP address is not in the GID, so no policy has rated it. */
  private static boolean isSelfAssigned(Endpoint endpoint) {
    return !endpoint.gid().gid().isIpv4Mapped()
        && endpoint.address().filter(address -> GidPolicy.family(address) == 2).isPresent();
  }

  /** Whose a GID is, and what that adds to its rank. */
  private enum Owner {
    US(0, ""),
    /** In a container, a netdev that has the name of the host's. */
    US_BY_ADDRESS(LAST_RESORT, ", on a netdev with the name of another namespace's"),
    UNKNOWN(2 * LAST_RESORT, ", but its netdev cannot be read"),
    OTHER(2 * LAST_RESORT, ", but in another network namespace"),
    /** Another namespace, above a netdev of ours. */
    GUEST(2 * LAST_RESORT, ", but in another network namespace");

    final int rank;
    final String remark;

    Owner(int rank, String remark) {
      this.rank = rank;
      this.remark = remark;
    }
  }

  /**
   * Names repeat from one namespace to the next, so the addresses tell too, where they are known.
   */
  private Owner owner(RdmaPort port, GidEntry entry, InterfaceAddresses addresses) {
    GidEntry first = port.gids().get(0);
    boolean ourPort = isOwn(port, first);
    InetAddress address = GidPolicy.addressIn(entry);
    if (entry.netdev().isEmpty()) {
      // Some kernels will not name another namespace's netdev.
      boolean doubtful =
          ourPort
              ? port.netdevs().stream().noneMatch(n -> addresses.addressesOf(n).contains(address))
                  && lacks(addresses.addressesOf(first.netdev().orElseThrow()), address)
              : anyOwnGid;
      return doubtful ? Owner.UNKNOWN : Owner.US;
    }
    List<InetAddress> held = addresses.addressesOf(entry.netdev().get());
    if (isOwn(port, entry) && !lacks(held, address)) {
      return Owner.US;
    } else if (ourPort) {
      return Owner.GUEST;
    }
    return held.contains(address) ? Owner.US_BY_ADDRESS : Owner.OTHER;
  }

  /**
   * No addresses may mean that they are unknown, a JVM can be told to hide IPv6, and a default GID
   * is link-local without being an address.
   */
  private static boolean lacks(List<InetAddress> held, InetAddress address) {
    return !held.contains(address)
        && (address instanceof Inet4Address
            ? !held.isEmpty()
            : !address.isLinkLocalAddress()
                && held.stream().anyMatch(Inet6Address.class::isInstance));
  }

  private boolean isOwn(RdmaPort port, GidEntry entry) {
    return entry.netdev().filter(name -> !isAvoided(port, name)).isPresent();
  }

  private boolean isAvoided(RdmaPort port, String netdev) {
    return avoided.contains(netdev) || avoided.contains(port.id() + "/" + netdev);
  }

  private Candidate judge(RdmaPort port, GidEntry entry, Binding at, Owner owner) {
    GidPolicy.Rating rating = policy.rate(port, entry);
    Optional<Condition> unmet = conditions.stream().filter(c -> !c.test().test(at)).findFirst();
    if (unmet.isPresent()) {
      rating = GidPolicy.Rating.out(unmet.get().otherwise());
    } else if (rating.rank() >= 0) {
      boolean out = owner == Owner.GUEST && conditions.stream().noneMatch(Condition::singlesOut);
      int rank = out ? -1 : rating.rank() + owner.rank;
      rating = new GidPolicy.Rating(rank, rating.reason() + owner.remark);
    }
    return new Candidate(
        new Endpoint(port.id(), port.state(), entry, at.netdev(), at.address(), rating.reason()),
        rating.rank());
  }
}
