package io.rdmamap.fabric.internal;

import java.util.ArrayDeque;
import java.util.Deque;

/** Whatever answers at one LID of one subnet, for the length of one {@link Exchange#run}. */
public final class Agent {
  /** A switch answers from one small processor, which also serves the subnet manager. */
  private static final int MOST_AT_ONCE = 4;

  final MadTransport.Channel channel;
  final Route route;
  final long key;
  final Deque<Call<?>> waiting = new ArrayDeque<>(0);
  int admitted;
  boolean hasAnswered;

  public Agent(MadTransport.Channel channel, Route route) {
    this(channel, route, 0);
  }

  /** Creates an administrator, to which each request shows a key; 0 is none. */
  public Agent(MadTransport.Channel channel, Route route, long key) {
    this.channel = channel;
    this.route = route;
    this.key = key;
  }

  public boolean hasAnswered() {
    return hasAnswered;
  }

  /** Until it has answered it gets one request, so that a dead node holds one place in flight. */
  boolean hasRoom() {
    return admitted < (hasAnswered ? MOST_AT_ONCE : 1);
  }
}
