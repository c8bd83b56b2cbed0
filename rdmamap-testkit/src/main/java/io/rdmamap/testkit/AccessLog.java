package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import io.rdmamap.testkit.internal.fs.Access;
import io.rdmamap.testkit.internal.fs.Access.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * What code under test did to a {@link FakeHost}'s files, failed attempts included. Each list holds
 * paths as they were asked for, oldest first, with repeats. The fake's own changes are not logged.
 *
 * <p>This is a live, thread-safe view. The log holds 250,000 accesses; past that it refuses every
 * question until {@link #clear()}, rather than answer from a part.
 */
public final class AccessLog {
  private static final int CAPACITY = 250_000;

  private final List<Access> accesses;
  private final Predicate<String> paths;

  AccessLog() {
    this(new ArrayList<>(), path -> true);
  }

  private AccessLog(List<Access> accesses, Predicate<String> paths) {
    this.accesses = accesses;
    this.paths = paths;
  }

  void add(Access access) {
    synchronized (accesses) {
      if (accesses.size() <= CAPACITY) {
        accesses.add(access);
      }
    }
  }

  /**
   * Returns a view of the paths that contain these whole components, such as {@code "mlx5_1"}
   * (which does not match {@code mlx5_10}) or {@code "ports/1/counters"}. With a leading slash,
   * they must start the path.
   */
  public AccessLog under(String components) {
    String trimmed = CharMatcher.is('/').trimFrom(components);
    checkArgument(!trimmed.isEmpty(), "name at least one path component");
    String wanted = "/" + trimmed + "/";
    boolean anchored = components.startsWith("/");
    return new AccessLog(
        accesses,
        paths.and(
            path -> anchored ? (path + "/").startsWith(wanted) : (path + "/").contains(wanted)));
  }

  /** The files opened for reading. */
  public ImmutableList<String> opens() {
    return select(Kind.OPEN::equals);
  }

  /**
   * The files whose value was fetched, which on an adapter may cost a firmware command. Reading on
   * to the end of the same value does not count again.
   */
  public ImmutableList<String> reads() {
    return select(Kind.READ::equals);
  }

  /** The directories listed. */
  public ImmutableList<String> listings() {
    return select(Kind.LIST::equals);
  }

  /** The paths opened for writing, created, moved or deleted. */
  public ImmutableList<String> writes() {
    return select(Kind.WRITE::equals);
  }

  /** Every access: all the above, and each look at a file's attributes or a link's target. */
  public ImmutableList<String> touched() {
    return select(kind -> true);
  }

  /** Empties the host's whole log, even when called on a view from {@link #under}. */
  public void clear() {
    synchronized (accesses) {
      accesses.clear();
    }
  }

  private ImmutableList<String> select(Predicate<Kind> kinds) {
    synchronized (accesses) {
      checkState(
          accesses.size() <= CAPACITY,
          "the log overflowed after %s accesses; clear() it before the step to check",
          CAPACITY);
      return accesses.stream()
          .filter(access -> kinds.test(access.kind()) && paths.test(access.path()))
          .map(Access::path)
          .collect(toImmutableList());
    }
  }
}
