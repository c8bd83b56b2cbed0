package io.rdmamap.testkit.internal;

import io.rdmamap.testkit.FakeDevice;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.HostPreset;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What a {@link Plugin} may know and do.
 *
 * <p>Listeners run under {@link #lock()}. Guard a plugin's own state with that monitor too, and
 * there is no lock order to get wrong.
 */
public interface PluginContext {
  /** The host. Its handles and ticker work now; {@code host()} works once all are installed. */
  FakeHost fake();

  /** The monitor that guards the whole simulated host. */
  Object lock();

  /** Runs a plugin's own look at the host's files, which the access log must not show. */
  <T> T unlogged(Supplier<T> look);

  /** Blocks while a device's firmware hangs, and lets go of {@link #lock()} meanwhile. */
  void awaitFirmware(FakeDevice device);

  /** The preset that the host started from, so that a plugin can furnish it. */
  Optional<HostPreset> preset();

  /** Whether the host was loaded from a capture, where a plugin must invent nothing. */
  boolean isReplay();

  /**
   * Gives {@code loader} the lines of a section, if the host was loaded from a capture that has it.
   * If the loader throws {@link IllegalArgumentException}, the capture is refused with its message
   * and the number of the line that it fetched last.
   */
  void loadSection(String name, Consumer<List<String>> loader);

  /** Keeps an entry object, for its {@code on(fake)} to find with {@link Plugins#attached}. */
  <T> void attach(Class<T> type, T entry);

  /** Adds a source to {@code fake.host()}, keyed by its interface. */
  <T> void source(Class<T> type, T source);

  /** Calls {@code listener} after each step of the clock, with the length of the step. */
  void onAdvance(Consumer<Duration> listener);

  /** Calls {@code listener} for all RDMA traffic of any port, steady flows included. */
  void onTraffic(TrafficListener listener);

  /** Hears of traffic. */
  interface TrafficListener {
    void moved(FakePort port, boolean rx, long bytes, long packets);
  }
}
