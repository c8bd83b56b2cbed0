package io.rdmamap.job;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.placement.Endpoints;
import io.rdmamap.placement.Expectation;
import io.rdmamap.placement.Rails;
import io.rdmamap.placement.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One reading of a host's GPUs and rails, and of which GPU gets which. */
final class Look {
  /** A sound adapter answers in milliseconds, and a sick one in minutes. */
  private static final Duration USUAL_LIMIT = Duration.ofSeconds(5);

  final Rails rails;
  final Topology topology;
  final ImmutableMap<PciAddress, PciFunction> gpus;
  final ListMultimap<PciAddress, PortId> assigned;

  private final Endpoints endpoints;
  private final List<Problem> busProblems;

  /** Reads the host. GPUs that were seen before and have gone still keep their rails. */
  Look(RdmaHost host, Expectation expected, Collection<PciFunction> seenBefore) {
    Answer<ImmutableList<PciFunction>> found = Answer.of(host, RdmaHost::gpus);
    this.gpus = Maps.uniqueIndex(found.value(), PciFunction::address);
    this.busProblems = found.problems();
    this.rails = host.rails(expected);
    this.endpoints = host.endpoints(rails.inventory());
    this.topology = Topology.ofRails(rails);
    List<PciFunction> all = new ArrayList<>(gpus.values());
    seenBefore.stream().filter(gpu -> !gpus.containsKey(gpu.address())).forEach(all::add);
    this.assigned =
        ImmutableListMultimap.copyOf(Multimaps.filterKeys(topology.assign(all), gpus::containsKey));
  }

  static RdmaHost timed(RdmaHost host) {
    return host.deadline().isPresent() ? host : host.withDeadline(USUAL_LIMIT);
  }

  List<PciFunction> find(Collection<PciAddress> addresses) {
    return addresses.stream().distinct().map(this::find).toList();
  }

  private PciFunction find(PciAddress address) {
    PciFunction gpu = gpus.get(address);
    if (gpu == null) {
      throw new RdmaException(
          problemOf(address)
              .map(problem -> "the GPU " + address + " could not be read: " + problem)
              .orElse(
                  "there is no GPU at "
                      + address
                      + "; "
                      + (gpus.isEmpty()
                          ? "this host shows none"
                          : "the GPUs are " + gpus.keySet())));
    }
    return gpu;
  }

  Optional<Problem> problemOf(PciAddress gpu) {
    return busProblems.stream().filter(each -> each.path().contains("/" + gpu)).findFirst();
  }

  List<PortId> railsOf(List<PciFunction> chosen) {
    return chosen.stream().flatMap(gpu -> assigned.get(gpu.address()).stream()).toList();
  }

  Map<String, String> variables(Collection<PortId> ports) {
    return Share.variables(ports, rails, endpoints);
  }

  /** Returns a job's share, given the rails that leases have. */
  Share share(List<PciFunction> chosen, Collection<PortId> ports, Set<PortId> leased) {
    Set<PciAddress> own = Set.copyOf(Lists.transform(chosen, PciFunction::address));
    Set<PortId> others = new HashSet<>(leased);
    others.addAll(Multimaps.filterKeys(assigned, gpu -> !own.contains(gpu)).values());
    return Share.of(chosen, ports, variables(ports), rails, others);
  }
}
