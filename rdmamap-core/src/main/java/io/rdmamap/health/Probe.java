package io.rdmamap.health;

import static java.util.Objects.requireNonNull;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * How to read one input of a rule. A rule {@linkplain HealthRule#probes declares} its probes, the
 * policy runs them, and the rule finds each value in {@link Evidence#input} under its type.
 *
 * <pre>{@code
 * static final Probe<Fans> FANS = Probe.of("fans", Fans.class, (host, inventory) -> Fans.read(host.root()));
 * }</pre>
 *
 * <p>Rules that declare probes of one name and type share one read. If it throws or misses the
 * host's deadline, each of them gets a finding with the cause: {@code SKIPPED} if its {@linkplain
 * io.rdmamap.device.Problem.Kind kind} is {@code UNSUPPORTED} or {@code DENIED}, else {@code
 * UNKNOWN}. Immutable.
 *
 * @param name what messages call the input, such as {@code lanes}
 * @param type the key of the input in {@link Evidence#input}
 * @param reader what reads it
 * @param <T> the type of the input
 */
public record Probe<T>(String name, Class<T> type, Reader<T> reader) {
  /**
   * Reads an input. Under a deadline it runs on another thread, beside other probes, and may be
   * left behind there: it must close what it opens, and hold no lock that others need. A thread
   * that is stuck in a driver also keeps the process from ending, so a program must write its whole
   * answer before it tries to exit.
   *
   * @param <T> the type of the input
   */
  public interface Reader<T> {
    /**
     * Returns the input, never null.
     *
     * @param host narrowed to the policy's scope, and to the devices that answer
     * @param inventory what was just read of the host, in or out of scope
     */
    T read(RdmaHost host, Inventory inventory) throws IOException;
  }

  /** Refuses nulls. */
  public Probe {
    requireNonNull(name);
    requireNonNull(type);
    requireNonNull(reader);
  }

  /** Returns a probe that runs at every look. {@link Evidence#earlier} has the value before. */
  public static <T> Probe<T> of(String name, Class<T> type, Reader<T> reader) {
    return new Probe<>(name, type, reader);
  }

  /** Reads the input here and now, as a policy would. */
  public T read(RdmaHost host, Inventory inventory) {
    try {
      return requireNonNull(reader.read(host, inventory), "the probe gave null");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
