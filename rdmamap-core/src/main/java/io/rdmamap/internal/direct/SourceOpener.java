package io.rdmamap.internal.direct;

import io.rdmamap.counter.CounterSource;

/** A host's way to a counter source of its own for each sampler, which closes it. */
public interface SourceOpener {
  CounterSource open();
}
