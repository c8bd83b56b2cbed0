package io.rdmamap.it.netlink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import io.rdmamap.RdmaHost;
import io.rdmamap.netlink.internal.message.NetlinkSocket;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.netlink.internal.message.Processes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Replays a real kernel's datagrams, but only to a request that equals the recorded one. */
final class Recording implements NetlinkSource {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** What happens to each datagram on its way to the client. */
  UnaryOperator<byte[]> tamper = UnaryOperator.identity();

  private final String folder;
  private final Map<String, List<byte[]>> exchanges = new HashMap<>();
  private final List<byte[]> refusal;
  private final Path root = Jimfs.newFileSystem(Configuration.unix()).getPath("/");

  Recording(String kernel) throws IOException {
    assumeTrue(
        ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN, "the recordings are little-endian");
    folder = "netlink/linux-" + kernel + "/";
    for (String name : List.of("devices", "resource-summary", "system")) {
      load(name);
    }
    for (String name : List.of("cm_id", "qp", "cq", "mr", "ports", "port1-statistics")) {
      load("rxe0-" + name);
      load("rxe1-" + name);
    }
    refusal = load("unknown-device-cm_id");
    for (JsonNode device : printed("dev")) {
      Path dir = root.resolve("sys/class/infiniband/" + device.get("ifname").asText());
      Files.createDirectories(dir.resolve("ports/1"));
      Files.writeString(dir.resolve("node_guid"), device.get("node_guid").asText() + "\n");
    }
  }

  RdmaHost host() {
    return RdmaHost.builder().root(root).source(NetlinkSource.class, this).build();
  }

  /** Returns what {@code rdma -j} printed. */
  JsonNode printed(String what) throws IOException {
    return JSON.readTree(text("rdma-" + what + ".json"));
  }

  String text(String file) throws IOException {
    return Resources.toString(Resources.getResource(folder + file), UTF_8);
  }

  private List<byte[]> load(String name) throws IOException {
    List<String> lines = text(name + ".hex").lines().map(line -> line.substring(2)).toList();
    List<byte[]> replies = lines.stream().skip(1).map(HexFormat.of()::parseHex).toList();
    exchanges.put(lines.get(0), replies);
    return replies;
  }

  /** Every process in the recordings is a thread of rping's. */
  @Override
  public Processes.Task ownerOf(int threadId) {
    return new Processes.Task(threadId, Optional.of("rping"));
  }

  @Override
  public NetlinkSocket open() {
    Deque<byte[]> pending = new ArrayDeque<>();
    return new NetlinkSocket() {
      @Override
      public void send(byte[] datagram) {
        byte[] request = datagram.clone();
        int sequence = littleEndian(request).getInt(8);
        littleEndian(request).putInt(8, 1);
        for (byte[] recorded : exchanges.getOrDefault(HexFormat.of().formatHex(request), refusal)) {
          byte[] reply = recorded.clone();
          ByteBuffer messages = littleEndian(reply);
          for (int at = 0; at < reply.length; at += (messages.getInt(at) + 3) & ~3) {
            messages.putInt(at + 8, sequence);
          }
          pending.add(tamper.apply(reply));
        }
      }

      @Override
      public int receive(byte[] buffer, Duration timeout) {
        byte[] datagram = pending.poll();
        if (datagram == null) {
          return TIMED_OUT;
        }
        System.arraycopy(datagram, 0, buffer, 0, datagram.length);
        return datagram.length;
      }

      @Override
      public void close() {}
    };
  }

  static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
