package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkNotNull;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.testkit.internal.sysfs.Identity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A recipe for many hosts, {@code node01}, {@code node02} and so on, each with its own GUIDs and
 * addresses. Hosts are built when asked for, so a fleet costs no more memory than one. Immutable.
 *
 * <pre>{@code
 * Map<String, HostProfile> profiles =
 *     FakeFleet.of(500, HostPreset.GPU_NODE)
 *         .except(137, host -> host.alter("mlx5_3", d -> d.firmwareVersion("28.36.1010")))
 *         .map(fake -> HostProfile.read(fake.host()));
 * }</pre>
 */
public final class FakeFleet {
  private final List<Consumer<FakeHost.Builder>> recipes;

  private FakeFleet(List<Consumer<FakeHost.Builder>> recipes) {
    this.recipes = recipes;
  }

  /** Returns from 1 to 4,096 hosts of a preset. */
  public static FakeFleet of(int size, HostPreset preset) {
    checkNotNull(preset);
    return of(size, host -> host.preset(preset));
  }

  /** Returns from 1 to 4,096 hosts of one description. */
  public static FakeFleet of(int size, Consumer<FakeHost.Builder> everyHost) {
    return new FakeFleet(Collections.nCopies(Identity.check(size), checkNotNull(everyHost)));
  }

  /** Returns this fleet with one host, counted from 1, that is built otherwise. */
  public FakeFleet except(int number, Consumer<FakeHost.Builder> change) {
    var all = new ArrayList<>(recipes);
    all.set(existing(number) - 1, recipes.get(number - 1).andThen(change));
    return new FakeFleet(all);
  }

  /** Builds one host anew. The caller closes it. */
  public FakeHost build(int number) {
    FakeHost.Builder host = FakeHost.builder().hostNumber(existing(number));
    recipes.get(number - 1).accept(host);
    return host.build();
  }

  /** Builds, reads and closes each host in turn, and returns what was read by host name. */
  public <T> ImmutableMap<String, T> map(Function<FakeHost, T> read) {
    ImmutableMap.Builder<String, T> results = ImmutableMap.builder();
    for (int number = 1; number <= recipes.size(); number++) {
      try (FakeHost host = build(number)) {
        results.put(new Identity(number).hostName(), read.apply(host));
      }
    }
    return results.build();
  }

  private int existing(int number) {
    int size = recipes.size();
    checkArgument(number >= 1 && number <= size, "the hosts are 1 to %s, not %s", size, number);
    return number;
  }
}
