/** Benchmarks. {@code bin/benchmark} runs them beside their peers. */
@NullMarked
package io.rdmamap.benchmarks;

import org.jspecify.annotations.NullMarked;
