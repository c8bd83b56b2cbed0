package io.rdmamap.testkit.internal.fs;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  private final FileSystem jimfs = Jimfs.newFileSystem(CONFIGURATION);
  private final LayerProvider layer = new LayerProvider(this, jimfs);
  private final Consumer<Access> log;
  private final Map<Object, Failure> faults = new HashMap<>();
  private final Map<Object, String> handles = new LinkedHashMap<>();
  private final Set<Object> hung = new HashSet<>();
  private final List<String> stuck = new ArrayList<>();
  private volatile @Nullable Thread unlogged;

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
    return ImmutableList.copyOf(handles.values());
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
    handles.put(handle, path);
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
    return ImmutableList.copyOf(stuck);
  }

  /** Blocks a reader while a file hangs. As in the kernel, an interrupt does not free it. */
  synchronized void awaitRelease(Object key, String path) {
    if (!hung.contains(key) || Thread.currentThread().equals(unlogged)) {
      return;
    }
    boolean interrupted = false;
    stuck.add(path);
    while (hung.contains(key)) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    stuck.remove(path);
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
