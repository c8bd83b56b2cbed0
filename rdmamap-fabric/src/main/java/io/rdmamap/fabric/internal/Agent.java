package io.rdmamap.fabric.internal;

import java.util.ArrayDeque;
import java.util.Deque;

/** Whatever answers at one LID of one subnet, for the length of one {@link Exchange#run}. */
public final class Agent {
  /** A switch answers from one small processor, which also serves the subnet manager. */
  private static final int MOST_AT_ONCE = 4;

  final MadTransport.Channel channel;
  final int lid;
  final Deque<Call<?>> waiting = new ArrayDeque<>(0);
  int admitted;
  boolean hasAnswered;

  public Agent(MadTransport.Channel channel, int lid) {
    this.channel = channel;
    this.lid = lid;
  }

  /** Until it has answered it gets one request, so that a dead node holds one place in flight. */
  boolean hasRoom() {
    return admitted < (hasAnswered ? MOST_AT_ONCE : 1);
  }
}
