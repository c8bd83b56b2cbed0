package io.rdmamap.testkit.netlink;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.rdmamap.netlink.CmAddress;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.ConnectionState;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.NamespaceMode;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.PortSpace;
import io.rdmamap.netlink.QpState;
import io.rdmamap.netlink.QpType;
import io.rdmamap.netlink.QueuePair;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Loads the {@code netlink} section of a capture: lines of a kind and then {@code key=value} words.
 */
final class SectionLoader {
  private static final int EIO = 5;
  private static final Set<String> KINDS_OF_PORTS = Set.of("port", "cm_id", "qp");

  private final Kernel kernel;
  private final FakeConnections connections;
  private final Map<String, String> fields = new HashMap<>();

  SectionLoader(Kernel kernel, FakeConnections connections) {
    this.kernel = kernel;
    this.connections = connections;
  }

  void load(List<String> lines) {
    kernel.isAvailable = true;
    for (String line : lines) {
      List<String> words = Splitter.onPattern("\\s+").omitEmptyStrings().splitToList(line);
      fields.clear();
      for (String word : Iterables.skip(words, 1)) {
        int equals = word.indexOf('=');
        checkArgument(equals > 0, "expected key=value, not \"%s\"", word);
        fields.put(word.substring(0, equals), URLDecoder.decode(word.substring(equals + 1), UTF_8));
      }
      if (!words.isEmpty()) {
        load(words.get(0));
      }
    }
  }

  private void load(String kind) {
    if (KINDS_OF_PORTS.contains(kind) && state().device.ports().isEmpty()) {
      optional("port").ifPresent(state().unlistedPorts::add);
    }
    switch (kind) {
      case "system" -> kernel.capturedMode = Optional.of(NamespaceMode.valueOf(text("mode")));
      case "port" ->
          state()
              .attachments
              .put(number("port"), new DeviceState.Attachment(text("netdev"), optional("index")));
      case "count" -> state().counts.put(text("kind"), unsigned("value"));
      case "counter" ->
          connections.optionalCounter(
              state().device.port(number("port")), text("name"), unsigned("value"));
      case "failed" -> state().failures.put(text("list"), EIO);
      case "cm_id" -> connections.add(connection());
      case "qp" -> connections.add(queuePair());
      case "cq" -> connections.add(completionQueue());
      case "mr" -> connections.add(memoryRegion());
      default -> {} // A later release may write more kinds.
    }
  }

  private Connection connection() {
    var connection = Connection.builder(text("device"), ConnectionState.of(number("state")));
    ifPresent("id", key -> connection.id(unsigned(key)));
    ifPresent("port", key -> connection.port(number(key)));
    ifPresent("source", key -> connection.source(CmAddress.parse(text(key))));
    ifPresent("destination", key -> connection.destination(CmAddress.parse(text(key))));
    ifPresent("qp", key -> connection.qpNumber(number(key)));
    ifPresent("type", key -> connection.qpType(QpType.of(number(key))));
    return connection.portSpace(PortSpace.of(number("space"))).owner(owner()).build();
  }

  private QueuePair queuePair() {
    var pair =
        QueuePair.builder(
            text("device"), number("qp"), QpType.of(number("type")), QpState.of(number("state")));
    ifPresent("port", key -> pair.port(number(key)));
    ifPresent("remote", key -> pair.remoteNumber(number(key)));
    ifPresent("sendPsn", key -> pair.sendPsn(unsigned(key)));
    ifPresent("receivePsn", key -> pair.receivePsn(unsigned(key)));
    ifPresent("pd", key -> pair.protectionDomain(unsigned(key)));
    return pair.owner(owner()).build();
  }

  private CompletionQueue completionQueue() {
    var queue = CompletionQueue.builder(text("device"), number("depth"));
    ifPresent("id", key -> queue.id(unsigned(key)));
    ifPresent("users", key -> queue.users(unsigned(key)));
    ifPresent("context", key -> queue.context(unsigned(key)));
    return queue.owner(owner()).build();
  }

  private MemoryRegion memoryRegion() {
    var region = MemoryRegion.builder(text("device"), unsigned("bytes"));
    ifPresent("id", key -> region.id(unsigned(key)));
    ifPresent("pd", key -> region.protectionDomain(unsigned(key)));
    return region.owner(owner()).build();
  }

  private Owner owner() {
    if (!fields.containsKey("pid")) {
      return fields.containsKey("module") ? Owner.kernel(text("module")) : Owner.unknown();
    }
    int pid = number("pid");
    Owner process =
        fields.containsKey("command") ? Owner.process(pid, text("command")) : Owner.process(pid);
    return process.withThread(optional("thread").orElse(pid));
  }

  private DeviceState state() {
    return kernel.state(text("device"));
  }

  private void ifPresent(String key, Consumer<String> action) {
    if (fields.containsKey(key)) {
      action.accept(key);
    }
  }

  private String text(String key) {
    String value = fields.get(key);
    if (value == null) {
      throw new IllegalArgumentException("the line has no " + key + "=");
    }
    return value;
  }

  private OptionalInt optional(String key) {
    return fields.containsKey(key) ? OptionalInt.of(number(key)) : OptionalInt.empty();
  }

  private int number(String key) {
    long value = unsigned(key);
    checkArgument(value >>> 31 == 0, "%s=%s is too large", key, text(key));
    return (int) value;
  }

  private long unsigned(String key) {
    try {
      return Long.parseUnsignedLong(text(key));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(key + " must be a number, not \"" + text(key) + "\"", e);
    }
  }
}
