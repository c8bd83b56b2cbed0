package io.rdmamap.benchmarks;

import io.rdmamap.netlink.internal.message.NetlinkSocket;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.netlink.internal.message.Processes;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Asks the simulated kernel once for each command and then repeats its datagrams, so that a
 * benchmark times the copy that a socket makes but not the encoding. Each datagram holds one
 * message.
 */
record ReplayedNetlink(NetlinkSource kernel) implements NetlinkSource {
  private static final int COMMAND = 4;
  private static final int SEQUENCE = 8;

  @Override
  public Processes.Task ownerOf(int threadId) {
    return kernel.ownerOf(threadId);
  }

  @Override
  public NetlinkSocket open() {
    return new NetlinkSocket() {
      private final Map<Integer, List<byte[]>> recorded = new HashMap<>();
      private Iterator<byte[]> pending = Collections.emptyIterator();
      private byte[] request = {};

      @Override
      public void send(byte[] datagram) throws IOException {
        request = datagram;
        int command = datagram[COMMAND] << 8 | datagram[COMMAND + 1];
        List<byte[]> replies = recorded.get(command);
        if (replies == null) {
          replies = ask(datagram);
          recorded.put(command, replies);
        }
        pending = replies.iterator();
      }

      @Override
      public int receive(byte[] buffer, Duration timeout) {
        byte[] datagram = pending.next();
        System.arraycopy(datagram, 0, buffer, 0, datagram.length);
        System.arraycopy(request, SEQUENCE, buffer, SEQUENCE, Integer.BYTES);
        return datagram.length;
      }

      @Override
      public void close() {}
    };
  }

  private List<byte[]> ask(byte[] request) throws IOException {
    List<byte[]> replies = new ArrayList<>();
    byte[] buffer = new byte[1 << 16];
    try (NetlinkSocket socket = kernel.open()) {
      socket.send(request);
      int length;
      while ((length = socket.receive(buffer, Duration.ZERO)) != NetlinkSocket.TIMED_OUT) {
        replies.add(Arrays.copyOf(buffer, length));
      }
    }
    return replies;
  }
}
