package io.rdmamap.netlink;

import com.google.common.collect.ImmutableList;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.CaptureSection;
import io.rdmamap.capture.Masker;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Reading.Reason;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.netlink.internal.capture.Recorded;
import io.rdmamap.netlink.internal.nldev.PortNetdev;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes all that netlink says into a capture. A line is a kind and then {@code key=value} words,
 * with the kernel's codes and percent-escaped text.
 */
final class NetlinkSection implements CaptureSection {
  private static final Escaper ESCAPER = new PercentEscaper("-_.:[]/", false);

  @Override
  public String name() {
    return "netlink";
  }

  @Override
  public List<String> lines(RdmaHost host, Masker masker) {
    Supervisor supervisor = host.source(Supervisor.class).orElse(Supervisor.NONE);
    return supervisor.lookUp("netlink", () -> new Writer(host, masker).write());
  }

  @Override
  public void replay(List<String> lines, RdmaHost.Builder host) {
    host.source(Recorded.class, new Recording(lines));
  }

  private static final class Writer {
    private final RdmaHost host;
    private final Masker masker;
    private final List<String> devices;
    private final List<Line> lines = new ArrayList<>();

    Writer(RdmaHost host, Masker masker) {
      this.host = host;
      this.masker = masker;
      // A device whose folder is closed is in the capture too, and netlink was not asked about it.
      Answer<ImmutableList<String>> names = Answer.of(host, RdmaHost::deviceNames);
      Stream<String> closed =
          names.problems().stream()
              .filter(problem -> problem.kind() == Problem.Kind.DENIED)
              .flatMap(problem -> problem.device().stream());
      this.devices = Stream.concat(names.value().stream(), closed).distinct().toList();
    }

    List<String> write() {
      if (!devices.isEmpty()) {
        try (var netlink = RdmaNetlink.open(host)) {
          hardware(netlink);
          counters(netlink);
          resources(netlink.resources());
        }
      }
      return lines.stream().map(line -> line.text.toString()).toList();
    }

    private void hardware(RdmaNetlink netlink) {
      netlink.namespaceMode().ifPresent(mode -> line("system").put("mode", mode.name()));
      for (PortNetdev port : noteFailures("ports", netlink.ports())) {
        if (port.netdev().isPresent()) {
          line("port", port.portId().device())
              .put("port", port.portId().number())
              .put("netdev", masker.name(port.netdev().get()))
              .put("index", port.netdevIndex());
        }
      }
      for (ResourceCounts counts : netlink.resourceCounts()) {
        counts
            .byKind()
            .forEach((kind, n) -> line("count", counts.device()).put("kind", kind).put("value", n));
      }
    }

    private void counters(RdmaNetlink netlink) {
      Set<String> failed = new LinkedHashSet<>();
      Set<String> answered = new HashSet<>();
      for (PortId port : host.portIds()) {
        var device =
            DeviceBuilder.of(port.device()).nodeGuid(host.nodeGuid(port.device()).orElse(null));
        CounterSet counters = netlink.hwCounters(device.build(), port.number());
        if (counters.whyEmpty().flatMap(Reading::reason).equals(Optional.of(Reason.READ_FAILED))) {
          failed.add(port.device());
        }
        for (Counter counter : counters.counters()) {
          answered.add(port.device());
          line("counter", port.device())
              .put("port", port.number())
              .put("name", counter.name())
              .put("value", counter.reading().value().orElseThrow().longValue());
        }
      }
      // A failure is a whole device's in a replay, and must not cost a port that answered.
      failed.removeAll(answered);
      failed.forEach(device -> line("failed", device).put("list", "hw_counters"));
    }

    private void resources(Resources all) {
      for (Connection id : noteFailures("cm_id", all.connections())) {
        owned("cm_id", id.device(), id.owner())
            .put("port", id.port())
            .put("id", id.id())
            .put("state", id.state().code())
            .put("space", id.portSpace().code())
            .put("source", id.source().map(this::masked))
            .put("destination", id.destination().map(this::masked))
            .put("qp", id.qpNumber())
            .put("type", id.qpType().map(type -> Integer.toString(type.code())));
      }
      for (QueuePair pair : noteFailures("qp", all.queuePairs())) {
        owned("qp", pair.device(), pair.owner())
            .put("port", pair.port())
            .put("qp", pair.number())
            .put("type", pair.type().code())
            .put("state", pair.state().code())
            .put("remote", pair.remoteNumber())
            .put("sendPsn", pair.sendPsn())
            .put("receivePsn", pair.receivePsn())
            .put("pd", pair.protectionDomain());
      }
      for (CompletionQueue queue : noteFailures("cq", all.completionQueues())) {
        owned("cq", queue.device(), queue.owner())
            .put("id", queue.id())
            .put("depth", queue.depth())
            .put("users", queue.users())
            .put("context", queue.context());
      }
      for (MemoryRegion region : noteFailures("mr", all.memoryRegions())) {
        owned("mr", region.device(), region.owner())
            .put("id", region.id())
            .put("bytes", region.bytes())
            .put("pd", region.protectionDomain());
      }
    }

    /** A list that could not be read must not replay as an empty one. */
    private <T> Listing<T> noteFailures(String list, Listing<T> listing) {
      devices.stream()
          .filter(device -> !listing.completeDevices().contains(device))
          .forEach(device -> line("failed", device).put("list", list));
      return listing;
    }

    private String masked(CmAddress address) {
      return (address.isWildcard() ? address : address.withGid(masker.gid(address.gid())))
          .toString();
    }

    private Line owned(String kind, String device, Owner owner) {
      return line(kind, device)
          .put("pid", owner.pid())
          .put(
              "thread",
              owner.threadId().equals(owner.pid()) ? OptionalInt.empty() : owner.threadId())
          .put("command", owner.command().filter(unused -> !masker.isMasking()))
          .put("module", owner.kernelModule());
    }

    private Line line(String kind, String device) {
      return line(kind).put("device", masker.name(device));
    }

    private Line line(String kind) {
      var line = new Line(new StringBuilder(kind));
      lines.add(line);
      return line;
    }
  }

  private record Line(StringBuilder text) {
    Line put(String key, String value) {
      text.append(' ').append(key).append('=').append(ESCAPER.escape(value));
      return this;
    }

    Line put(String key, long unsigned) {
      return put(key, Long.toUnsignedString(unsigned));
    }

    Line put(String key, Optional<String> value) {
      return value.isPresent() ? put(key, value.get()) : this;
    }

    Line put(String key, OptionalInt value) {
      return value.isPresent() ? put(key, value.getAsInt()) : this;
    }

    Line put(String key, OptionalLong value) {
      return value.isPresent() ? put(key, value.getAsLong()) : this;
    }
  }
}
