package io.rdmamap.netlink;

import static io.rdmamap.netlink.Wire.done;
import static io.rdmamap.netlink.Wire.reply;
import static io.rdmamap.netlink.Wire.string;
import static io.rdmamap.netlink.Wire.u32;
import static io.rdmamap.netlink.Wire.u64;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import com.google.common.util.concurrent.Uninterruptibles;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Guid;
import io.rdmamap.netlink.internal.message.NetlinkSocket;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.netlink.internal.message.Processes;
import io.rdmamap.netlink.internal.nldev.Nldev;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Answers each request with datagrams that a test wrote. It starts with devices a0 and a1. */
final class ScriptedKernel implements NetlinkSource {
  final Path root = Jimfs.newFileSystem(Configuration.unix()).getPath("/");
  final List<Integer> commands = new ArrayList<>();
  final List<Integer> lookups = new ArrayList<>();
  long lookupMillis;
  int opened;
  int closed;

  private final Map<List<Integer>, Iterable<byte[]>> script = new HashMap<>();

  ScriptedKernel() {
    inSysfs("a0", 100);
    inSysfs("a1", 101);
    on(Nldev.GET, -1, device(0, "a0", 100), device(1, "a1", 101), done(0));
  }

  static byte[] device(int index, String name, long guid) {
    return reply(
        Nldev.GET,
        u32(Nldev.DEV_INDEX, index),
        string(Nldev.DEV_NAME, name),
        u32(Nldev.PORT_INDEX, 2),
        u64(Nldev.NODE_GUID, guid));
  }

  void inSysfs(String name, long guid) {
    try {
      Path device = Files.createDirectories(root.resolve("sys/class/infiniband/" + name));
      Files.createDirectories(device.resolve("ports/1"));
      Files.writeString(device.resolve("node_guid"), new Guid(guid) + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void on(int command, int device, byte[]... datagrams) {
    on(command, device, List.of(datagrams));
  }

  void on(int command, int device, Iterable<byte[]> datagrams) {
    script.put(List.of(command, device), datagrams);
  }

  RdmaHost host() {
    return RdmaHost.builder().root(root).source(NetlinkSource.class, this).build();
  }

  @Override
  public Processes.Task ownerOf(int threadId) {
    lookups.add(threadId);
    Uninterruptibles.sleepUninterruptibly(lookupMillis, TimeUnit.MILLISECONDS);
    return new Processes.Task(threadId / 10 * 10, Optional.of("app"));
  }

  @Override
  public NetlinkSocket open() {
    opened++;
    return new NetlinkSocket() {
      Iterator<byte[]> replies = Collections.emptyIterator();
      int sequence;

      @Override
      public void send(byte[] datagram) {
        ByteBuffer request = ByteBuffer.wrap(datagram).order(ByteOrder.nativeOrder());
        int command = request.getShort(4) - 0x1400;
        int device = datagram.length > 16 ? request.getInt(20) : -1;
        byte[] otherwise = request.getShort(6) == 1 ? Wire.error(-22) : done(0);
        commands.add(command);
        sequence = request.getInt(8);
        replies = script.getOrDefault(List.of(command, device), List.of(otherwise)).iterator();
      }

      @Override
      public int receive(byte[] buffer, Duration timeout) {
        if (!replies.hasNext()) {
          return TIMED_OUT;
        }
        byte[] datagram = replies.next();
        int length = Math.min(datagram.length, buffer.length);
        ByteBuffer out = ByteBuffer.wrap(buffer).order(ByteOrder.nativeOrder());
        out.put(datagram, 0, length);
        for (int at = 0; at + 4 <= length; at += 4) {
          if (out.getInt(at) == Wire.CURRENT) {
            out.putInt(at, sequence);
          }
        }
        return datagram.length;
      }

      @Override
      public void close() {
        closed++;
      }
    };
  }
}
