package io.rdmamap.cli.internal.resource;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.netlink.Owner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import picocli.CommandLine.Option;

/** The options that choose resources by their owner and their state. */
final class OwnerOptions {
  @Option(
      names = {"-p", "--process"},
      paramLabel = "PID|NAME",
      split = ",",
      description = "Show only these processes, threads, commands or kernel modules.")
  private List<String> processes = new ArrayList<>();

  boolean isGiven() {
    return !processes.isEmpty();
  }

  boolean keeps(Owner owner) {
    return processes.isEmpty() || processes.stream().anyMatch(text -> names(text.strip(), owner));
  }

  private static boolean names(String text, Owner owner) {
    Integer id = Ints.tryParse(text);
    if (id != null) {
      return owner.pid().stream().anyMatch(id::equals)
          || owner.threadId().stream().anyMatch(id::equals);
    }
    // The kernel keeps 15 bytes of a command, so a longer name must match by its start.
    String command = text.substring(0, Math.min(text.length(), 15));
    return text.equals(owner.toString())
        || owner.command().filter(command::equals).isPresent()
        || owner.kernelModule().filter(text::equals).isPresent();
  }

  /** Returns the test for these names of states, which keeps everything if there are none. */
  static <T> Predicate<T> states(List<String> names, List<T> known) {
    Set<String> wanted = new HashSet<>();
    for (String name : names) {
      String upper = name.strip().toUpperCase(Locale.ROOT).replace('-', '_');
      checkArgument(
          upper.matches("UNKNOWN_\\d+")
              || known.stream().anyMatch(state -> state.toString().equals(upper)),
          "no state %s: the states are %s",
          name,
          Table.text(known).replace(",", ", "));
      wanted.add(upper);
    }
    return state -> wanted.isEmpty() || wanted.contains(state.toString());
  }
}
