package io.rdmamap.fabric.internal;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A request on its way, through all its tries. */
final class Call<T> {
  /**
   * The share of the time-out that each try waits, in 32nds. Early tries are short, as most silence
   * is a lost packet; the last is long enough for a slow agent.
   */
  private static final int[] SHARES = {1, 1, 2, 2, 2, 4, 4, 16};

  static final int TRIES = SHARES.length;

  final Agent agent;
  final Request<T> request;
  private final Consumer<T> onAnswer;
  final Consumer<Failure> onFailure;

  int transaction;
  int tries;
  long waited;
  long sentAt;

  /** When a try is written off if it is in flight, or when it may be sent if it is held back. */
  long due;

  Call(Agent agent, Request<T> request, Consumer<T> onAnswer, Consumer<Failure> onFailure) {
    this.agent = agent;
    this.request = request;
    this.onAnswer = onAnswer;
    this.onFailure = onFailure;
  }

  long patience(Limits limits) {
    return request.isHeavy() ? limits.tableNanos() : limits.timeoutNanos();
  }

  /** A whole table gets only two tries. */
  long waitOfThisTry(Limits limits) {
    return request.isHeavy() ? limits.tableNanos() / 2 : pause(limits);
  }

  long pause(Limits limits) {
    return limits.timeoutNanos() / 32 * SHARES[Math.min(tries, TRIES) - 1];
  }

  /** Returns what hands the reply's answer on, or null if it holds none. */
  @Nullable Runnable delivery(ByteBuffer reply, int status) {
    T answer = request.decoder().decode(reply, status);
    return answer == null ? null : () -> onAnswer.accept(answer);
  }
}
