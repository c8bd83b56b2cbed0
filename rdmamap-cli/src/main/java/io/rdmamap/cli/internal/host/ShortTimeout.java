package io.rdmamap.cli.internal.host;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The timeout of the commands that keep running. A hung adapter then shows within 10 seconds, and
 * holds up no scrape or kubelet for as long.
 */
public final class ShortTimeout implements IDefaultValueProvider {
  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
    return argument instanceof OptionSpec option && option.longestName().equals("--timeout")
        ? "3s"
        : null;
  }
}
