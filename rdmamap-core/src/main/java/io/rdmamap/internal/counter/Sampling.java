package io.rdmamap.internal.counter;

import com.google.common.base.Ticker;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.internal.fs.FileBudget;
import org.jspecify.annotations.Nullable;

/** What a sampler was asked for, and what it may use. */
record Sampling(
    CounterSelection selection, @Nullable CounterSource source, Ticker ticker, FileBudget budget) {}
