package io.rdmamap;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/**
 * What a look-up gave, and what it could not read on the way. A look-up by itself gives only what
 * it found, so that seven GPUs might be all there are, or all that could be read.
 *
 * <pre>{@code
 * List<PciFunction> gpus = Answer.of(host, RdmaHost::gpus).requireComplete();
 * Answer<ImmutableList<PortId>> ports = Answer.of(host, h -> h.portsOf("eth0"));
 * }</pre>
 *
 * @param <T> the type of the value
 * @param value what was found, which may be too little unless {@link #isComplete()}
 * @param problems what exists and was looked at, but could not be read
 */
public record Answer<T>(T value, ImmutableList<Problem> problems) {
  /**
   * Runs look-ups on a host, and collects the problems of all but its samplers.
   *
   * @param lookUp gets a stand-in for the host, which it must not keep
   */
  public static <T> Answer<T> of(RdmaHost host, Function<RdmaHost, T> lookUp) {
    Queue<Iterable<Problem>> met = new ConcurrentLinkedQueue<>();
    T value = lookUp.apply(host.watchedBy(met::add));
    return new Answer<>(value, ImmutableSet.copyOf(Iterables.concat(met)).asList());
  }

  /** Returns whether there was no problem. */
  public boolean isComplete() {
    return problems().isEmpty();
  }

  /**
   * Returns the value if there was no problem.
   *
   * @throws RdmaException otherwise, with the first problem
   */
  public T requireComplete() {
    if (!isComplete()) {
      Problem first = problems().get(0);
      String more = problems().size() > 1 ? " (and " + (problems().size() - 1) + " more)" : "";
      throw new RdmaException(first.kind(), "the answer is incomplete: " + first + more, null);
    }
    return value();
  }
}
