package io.rdmamap.testkit.internal.fs;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The files of one simulated host. The simulated kernel changes them through {@link Node}; readers
 * come through {@link #readersRoot()}.
 *
 * <p>This object's monitor guards everything, so a change made while holding it is atomic for
 * readers. Faults and open files are tied to file keys, which makes them follow a rename.
 */
public final class Tree implements AutoCloseable {
  // Values are a few bytes long, and jimfs's default block is 8 KiB.
  private static final Configuration CONFIGURATION =
      Configuration.unix().toBuilder()
          .setWorkingDirectory("/")
          .setBlockSize(64)
          .setMaxCacheSize(0)
          .build();

  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final FileSystem jimfs = Jimfs.newFileSystem(CONFIGURATION);
  private final LayerProvider layer = new LayerProvider(this, jimfs);
  private final Consumer<Access> log;
  private final Map<Object, Failure> faults = new HashMap<>();
  private final Map<Object, Use> handles = new LinkedHashMap<>();
  private final Set<Object> hung = new HashSet<>();
  private final List<Use> stuck = new ArrayList<>();
  private volatile @Nullable Thread unlogged;

  /** A thread that has opened a file, or is blocked in it. */
  private record Use(Thread thread, Object key, String path) {}

  public Tree(Consumer<Access> log) {
    this.log = log;
  }

  public Node root() {
    return new Node(this, jimfs.getPath("/"));
  }

  /** The root as readers see it: with faults, sysfs's sizes and the log. */
  public Path readersRoot() {
    return layer.root();
  }

  /** The paths of the files and directory streams that readers have not closed. */
  public synchronized ImmutableList<String> openHandles() {
    return handles.values().stream().map(Use::path).collect(toImmutableList());
  }

  /** Runs the simulated kernel's own look through {@link #readersRoot()}, which is not logged. */
  public synchronized <T> T unlogged(Supplier<T> look) {
    Thread before = unlogged;
    unlogged = Thread.currentThread();
    try {
      return look.get();
    } finally {
      unlogged = before;
    }
  }

  void record(Access access) {
    if (!Thread.currentThread().equals(unlogged)) {
      log.accept(access);
    }
  }

  synchronized void opened(Object handle, String path) {
    handles.put(handle, new Use(Thread.currentThread(), handle, path));
  }

  synchronized void closed(Object handle) {
    handles.remove(handle);
  }

  synchronized @Nullable Failure fault(Object key) {
    return faults.get(key);
  }

  synchronized boolean hasFaults() {
    return !faults.isEmpty();
  }

  synchronized void setFault(Object key, @Nullable Failure failure) {
    faults.compute(key, (unused, old) -> failure);
  }

  synchronized void setHung(Object key, boolean hangs) {
    if (hangs) {
      hung.add(key);
    } else if (hung.remove(key)) {
      notifyAll();
    }
  }

  /** The path of each read that is blocked now. */
  public synchronized ImmutableList<String> stuckReads() {
    return stuck.stream().map(Use::path).collect(toImmutableList());
  }

  /** The threads that opened what is open now. */
  public synchronized List<Thread> openers() {
    return handles.values().stream().map(Use::thread).distinct().toList();
  }

  /** The threads whose hang has ended, but which have not yet woken. */
  public synchronized List<Thread> freed() {
    return stuck.stream().filter(use -> !hung.contains(use.key())).map(Use::thread).toList();
  }

  /**
   * Lets other threads finish what they are doing, until each has ended or waits for something new.
   * One that never rests, as in a busy loop, is left to run after a few seconds.
   */
  public void awaitRest(List<Thread> threads) {
    long start = System.nanoTime();
    for (Thread thread : threads) {
      while (!thread.equals(Thread.currentThread())
          && (freed().contains(thread) || isBusy(thread))
          && System.nanoTime() - start < PATIENCE.toNanos()) {
        Uninterruptibles.sleepUninterruptibly(1, TimeUnit.MILLISECONDS);
      }
    }
  }

  private static boolean isBusy(Thread thread) {
    // A thread in line for a lock is parked as an idle one is, but will go on by itself.
    Object blocker = LockSupport.getBlocker(thread);
    boolean inLine =
        blocker instanceof AbstractOwnableSynchronizer
            && blocker.getClass().getPackage().equals(Lock.class.getPackage());
    Thread.State state = thread.getState();
    return inLine
        || state == Thread.State.RUNNABLE
        || state == Thread.State.BLOCKED
        || LockSupport.getBlocker(thread) != blocker;
  }

  /** Blocks a reader while a file hangs. As in the kernel, an interrupt does not free it. */
  synchronized void awaitRelease(Object key, String path) {
    if (!hung.contains(key) || Thread.currentThread().equals(unlogged)) {
      return;
    }
    boolean interrupted = false;
    Use use = new Use(Thread.currentThread(), key, path);
    stuck.add(use);
    while (hung.contains(key)) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    stuck.remove(use);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Deletes one entry, and returns its key. Unlike jimfs, kernfs stops serving open channels. */
  synchronized Object delete(Path path) throws IOException {
    Object key = key(path);
    Files.delete(path);
    faults.remove(key);
    setHung(key, false);
    for (AttributeChannel handle : Iterables.filter(handles.keySet(), AttributeChannel.class)) {
      handle.deleted(key);
    }
    return key;
  }

  static Object key(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS).fileKey();
  }

  public boolean isOpen() {
    return jimfs.isOpen();
  }

  @Override
  public synchronized void close() {
    hung.clear();
    notifyAll();
    try {
      jimfs.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
