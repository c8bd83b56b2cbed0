package io.rdmamap.testkit.netlink;

import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.ConnectionState;
import io.rdmamap.netlink.QpState;
import io.rdmamap.netlink.QueuePair;
import java.util.function.Function;

/**
 * Changes one connection from {@link FakeConnections#connect}. Once it is gone, because it was
 * closed, its process ended or its device was unplugged, the methods do nothing. Thread-safe.
 */
public final class FakeConnection {
  private final Object lock;
  private final DeviceState state;
  private final Function<ConnectionState, Connection> connection;
  private final Function<QpState, QueuePair> pair;
  private final long id;
  private final int qpNumber;
  private final long cqId;

  /** Adds the three resources. The functions give the first two in any state. */
  FakeConnection(
      Object lock,
      DeviceState state,
      Function<ConnectionState, Connection> connection,
      Function<QpState, QueuePair> pair,
      CompletionQueue queue) {
    this.lock = lock;
    this.state = state;
    this.connection = connection;
    this.pair = pair;
    this.qpNumber = pair.apply(QpState.RTS).number();
    state.put(pair.apply(QpState.RTS));
    this.id = state.put(connection.apply(ConnectionState.CONNECT));
    this.cqId = state.put(queue);
  }

  /** The number of its queue pair. */
  public int qpNumber() {
    return qpNumber;
  }

  /** Puts the queue pair in error, as when its retries run out. The ID stays connected. */
  public FakeConnection breakQueuePair() {
    synchronized (lock) {
      state.queuePairs.computeIfPresent((long) qpNumber, (key, old) -> pair.apply(QpState.ERR));
    }
    return this;
  }

  /** Disconnects in good order, which also leaves the queue pair in error. */
  public FakeConnection disconnect() {
    synchronized (lock) {
      state.connections.computeIfPresent(
          id, (key, old) -> connection.apply(ConnectionState.DISCONNECT));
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
