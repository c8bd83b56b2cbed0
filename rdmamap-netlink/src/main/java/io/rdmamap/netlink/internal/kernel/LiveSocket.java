package io.rdmamap.netlink.internal.kernel;

import io.rdmamap.internal.linux.KernelSocket;
import io.rdmamap.netlink.internal.message.NetlinkSocket;
import java.io.IOException;
import java.time.Duration;

/** A real socket of any protocol, as a conversation needs it. */
record LiveSocket(KernelSocket socket) implements NetlinkSocket {
  @Override
  public void send(byte[] datagram) throws IOException {
    socket.send(datagram);
  }

  @Override
  public int receive(byte[] buffer, Duration timeout) throws IOException {
    return socket.receive(buffer, timeout);
  }

  @Override
  public void close() {
    socket.close();
  }
}
