package io.rdmamap.testkit.internal;

/**
 * Simulates what an optional module reads. An implementation is a public class with a public
 * constructor of no arguments, named in {@link Plugins}.
 */
public interface Plugin {
  /** Called once for each new host, when its files are complete. It must be cheap. */
  void install(PluginContext context);
}
