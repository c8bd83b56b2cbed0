package io.rdmamap.fabric.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Whatever answers at one LID of one subnet, for the length of one {@link Exchange#run}. */
public final class Agent {
  /** A switch answers from one small processor, which also serves the subnet manager. */
  private static final int MOST_AT_ONCE = 4;

  private final Exchange exchange;
  final MadTransport.Channel channel;
  final Route route;
  final long key;
  final Deque<Call<?>> waiting = new ArrayDeque<>(0);
  int admitted;
  boolean hasAnswered;

  /** The key is what each request shows to an administrator; 0 is none. */
  public Agent(Exchange exchange, MadTransport.Channel channel, Route route, long key) {
    this.exchange = exchange;
    this.channel = channel;
    this.route = route;
    this.key = key;
  }

  /** Queues a request for {@link Exchange#run}. */
  public <T> void ask(Request<T> request, Consumer<T> onAnswer, Consumer<Failure> onFailure) {
    waiting.add(new Call<>(this, request, onAnswer, onFailure));
    exchange.queued(this);
  }

  public boolean hasAnswered() {
    return hasAnswered;
  }

  /** Until it has answered it gets one request, so that a dead node holds one place in flight. */
  boolean hasRoom() {
    return admitted < (hasAnswered ? MOST_AT_ONCE : 1);
  }
}
