package io.rdmamap.testkit.netlink;

import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.ConnectionState;
import io.rdmamap.netlink.QpState;
import io.rdmamap.netlink.QueuePair;

/**
 * Changes one connection from {@link FakeConnections#connect}. Once it is gone, because it was
 * closed, its process ended or its device was unplugged, the methods do nothing. Thread-safe.
 */
public final class FakeConnection {
  private final Object lock;
  private final DeviceState state;
  private final long id;
  private final int qpNumber;
  private final long cqId;

  FakeConnection(
      Object lock,
      DeviceState state,
      Connection connection,
      QueuePair pair,
      CompletionQueue queue) {
    this.lock = lock;
    this.state = state;
    this.id = connection.id().orElseThrow();
    this.qpNumber = pair.number();
    this.cqId = queue.id().orElseThrow();
  }

  /** The number of its queue pair. */
  public int qpNumber() {
    return qpNumber;
  }

  /** Puts the queue pair in error, as when its retries run out. The ID stays connected. */
  public FakeConnection breakQueuePair() {
    synchronized (lock) {
      state.queuePairs.computeIfPresent(
          (long) qpNumber,
          (key, pair) ->
              new QueuePair(
                  pair.device(),
                  pair.port(),
                  pair.number(),
                  pair.type(),
                  QpState.ERR,
                  pair.remoteNumber(),
                  pair.sendPsn(),
                  pair.receivePsn(),
                  pair.protectionDomain(),
                  pair.owner()));
    }
    return this;
  }

  /** Disconnects in good order, which also leaves the queue pair in error. */
  public FakeConnection disconnect() {
    synchronized (lock) {
      state.connections.computeIfPresent(
          id,
          (key, connection) ->
              new Connection(
                  connection.device(),
                  connection.port(),
                  connection.netdev(),
                  connection.id(),
                  ConnectionState.DISCONNECT,
                  connection.portSpace(),
                  connection.source(),
                  connection.destination(),
                  connection.qpNumber(),
                  connection.qpType(),
                  connection.owner()));
      return breakQueuePair();
    }
  }

  /** Destroys the ID, the queue pair and the completion queue. */
  public void close() {
    synchronized (lock) {
      state.connections.remove(id);
      state.queuePairs.remove((long) qpNumber);
      state.completionQueues.remove(cqId);
    }
  }
}
