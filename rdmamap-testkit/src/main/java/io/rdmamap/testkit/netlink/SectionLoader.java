package io.rdmamap.testkit.netlink;

import com.google.common.collect.Iterables;
import io.rdmamap.RdmaHost;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.internal.capture.Recorded;
import io.rdmamap.netlink.internal.capture.SectionLine;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Loads the {@code netlink} section of a capture: lines of a kind and then {@code key=value} words.
 */
record SectionLoader(Kernel kernel, FakeConnections connections) {
  private static final Set<String> KINDS_OF_PORTS = Set.of("port", "cm_id", "qp");

  void load(List<String> lines) {
    kernel.isAvailable = true;
    lines.forEach(line -> load(new SectionLine(line)));
    RdmaHost.Builder host = RdmaHost.builder();
    RdmaNetlink.captureSection().replay(lines, host);
    Iterable<?> all = host.build().source(Recorded.class).orElseThrow().resources();
    Iterables.filter(all, Connection.class).forEach(connections::add);
    Iterables.filter(all, QueuePair.class).forEach(connections::add);
    Iterables.filter(all, CompletionQueue.class).forEach(connections::add);
    Iterables.filter(all, MemoryRegion.class).forEach(connections::add);
  }

  private void load(SectionLine line) {
    if (KINDS_OF_PORTS.contains(line.kind()) && state(line).device.ports().isEmpty()) {
      line.optional("port").ifPresent(state(line).unlistedPorts::add);
    }
    switch (line.kind()) {
      case "system" -> kernel.capturedMode = Optional.of(NamespaceMode.valueOf(line.text("mode")));
      case "port" -> {
        var to = new DeviceState.Attachment(line.text("netdev"), line.optional("index"));
        state(line).attachments.put(line.number("port"), to);
      }
      case "count" -> state(line).counts.put(line.text("kind"), line.unsigned("value"));
      case "counter" ->
          connections.optionalCounter(
              state(line).device.port(line.number("port")),
              line.text("name"),
              line.unsigned("value"));
      case "failed" -> state(line).failures.put(line.text("list"), Replies.EIO);
      default -> {} // Resources are added afterwards, and a later release may write more kinds.
    }
  }

  private DeviceState state(SectionLine line) {
    return kernel.state(line.text("device"));
  }
}
