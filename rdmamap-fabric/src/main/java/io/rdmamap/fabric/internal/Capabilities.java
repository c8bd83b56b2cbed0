package io.rdmamap.fabric.internal;

import java.util.function.Consumer;

/**
 * What a performance agent can do, from its ClassPortInfo.
 *
 * @param sumsPorts whether it answers for {@link CounterLayout#ALL_PORTS}
 * @param counters all that it counts for a port, each as wide as it has it
 */
public record Capabilities(boolean sumsPorts, CounterLayout counters) {
  private static final int ALL_PORT_SELECT = 1 << 8;
  private static final int EXTENDED = 1 << 9;
  private static final int EXTENDED_WITHOUT_CASTS = 1 << 10;
  private static final int EXTENDED_ERRORS = 1 << 1;
  private static final Request<Capabilities> REQUEST =
      Request.performance(
          0x01, Request.NO_PORT, false, data -> of(data.getChar(2), data.getInt(4) >>> 5));

  /** Asks an agent. One that refuses is taken to have only what every agent must. */
  public static void ask(Agent agent, Consumer<Capabilities> then, Consumer<Failure> onFailure) {
    agent.ask(
        REQUEST,
        then,
        failure -> {
          if (failure.kind() == Failure.Kind.REFUSED) {
            then.accept(of(0, 0));
          } else {
            onFailure.accept(failure);
          }
        });
  }

  private static Capabilities of(int mask, int mask2) {
    boolean casts = (mask & EXTENDED) != 0;
    boolean traffic = casts || (mask & EXTENDED_WITHOUT_CASTS) != 0;
    return new Capabilities(
        (mask & ALL_PORT_SELECT) != 0,
        CounterLayout.of(traffic, casts, traffic && (mask2 & EXTENDED_ERRORS) != 0));
  }

  /** Returns the error counters alone, as wide as the agent has them. */
  public CounterLayout errors() {
    return counters.isExtended(CounterField.Family.ERROR)
        ? CounterLayout.WIDE_ERRORS
        : CounterLayout.ERRORS;
  }
}
