package io.rdmamap.internal.counter;

import com.google.common.base.Ticker;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.internal.fs.FileBudget;
import io.rdmamap.internal.live.DirectSource;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a sampler was asked for, and what it may use. */
record Sampling(
    Path root,
    CounterSelection selection,
    @Nullable CounterSource source,
    @Nullable DirectSource direct,
    Ticker ticker,
    FileBudget budget) {
  Sampling part() {
    return new Sampling(root, selection, source, direct, ticker, budget.part());
  }
}
