package io.rdmamap.internal.counter;

import com.google.common.base.Ticker;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.internal.fs.FileBudget;
import io.rdmamap.internal.live.DirectSource;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a sampler was asked for, and what it may use.
 *
 * @param origin the root as snapshots name it, however it was spelt
 */
record Sampling(
    Path root,
    Path origin,
    CounterSelection selection,
    @Nullable CounterSource source,
    @Nullable DirectSource direct,
    Ticker ticker,
    FileBudget budget) {
  Sampling part() {
    return new Sampling(root, origin, selection, source, direct, ticker, budget.part());
  }
}
