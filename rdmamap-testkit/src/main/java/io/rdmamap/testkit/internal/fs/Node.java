package io.rdmamap.testkit.internal.fs;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A place in a {@link Tree}, from the kernel's side: nothing done here is logged or fails by fault.
 * It uses streams, which unlike channels survive an interrupt. Change it under the tree's monitor.
 */
public record Node(Tree tree, Path path) {
  public Node at(String relative) {
    return new Node(tree, path.resolve(relative));
  }

  public Node parent() {
    return new Node(tree, requireNonNull(path.getParent()));
  }

  public String name() {
    return String.valueOf(path.getFileName());
  }

  /** Returns this place with every link resolved. It must exist. */
  public Node real() {
    return new Node(tree, call(path::toRealPath));
  }

  public boolean exists() {
    return call(() -> Files.exists(path));
  }

  public boolean isDirectory() {
    return call(() -> Files.isDirectory(path));
  }

  public boolean isLink() {
    return call(() -> Files.isSymbolicLink(path));
  }

  public String linkTarget() {
    return call(() -> Files.readSymbolicLink(path).toString());
  }

  /** The entries in name order; none if this is not a directory. */
  public ImmutableList<Node> children() {
    return call(() -> Files.isDirectory(path) ? entries() : ImmutableList.of());
  }

  ImmutableList<Node> entries() throws IOException {
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(path)) {
      return ImmutableList.copyOf(Iterables.transform(stream, child -> new Node(tree, child)));
    }
  }

  /** The value without its surrounding space; empty if the file is missing or holds an error. */
  public Optional<String> text() {
    return call(() -> Files.isRegularFile(path) ? Optional.of(content()) : Optional.<byte[]>empty())
        .filter(content -> Failure.messageIn(content) == null)
        .map(content -> new String(content, UTF_8).strip());
  }

  public String text(String file) {
    return at(file).text().orElse("");
  }

  byte[] content() {
    return call(
        () -> {
          try (InputStream in = Files.newInputStream(path)) {
            return in.readNBytes(in.available());
          }
        });
  }

  /** Creates the directory {@code relative} and its parents, and returns it. */
  public Node dir(String relative) {
    return at(relative).create();
  }

  /** Makes this a directory, with its parents. */
  public Node create() {
    // Files.createDirectories finds its way by exceptions, which cost more than the rest of a
    // build.
    if (!isDirectory()) {
      parent().create();
      call(() -> Files.createDirectory(path));
    }
    return this;
  }

  /** Writes an attribute of this directory as the kernel prints it, with a final newline. */
  public Node put(String name, Object value) {
    at(name).write((value + "\n").getBytes(UTF_8));
    return this;
  }

  /** Writes an attribute of this directory that opens, but has an error instead of a value. */
  public Node putError(String name, Failure failure) {
    at(name).write(failure.asContent());
    return this;
  }

  /** As {@link #put}, if the attribute exists. */
  public Node update(String name, Object value) {
    return at(name).exists() ? put(name, value) : this;
  }

  public void writeWithParents(String content) {
    parent().create();
    write(content.getBytes(UTF_8));
  }

  public void write(byte[] content) {
    call(() -> Files.write(path, content));
  }

  /** Adds a link spelt as kernfs spells it: relative, and ending in the target's own name. */
  public Node link(String name, Node target) {
    Path up = path.relativize(requireNonNull(target.path.getParent()));
    at(name).linkTo(up.resolve(target.name()).toString());
    return this;
  }

  /**
   * Files a device beneath its parent or {@code devices/virtual} of this sysfs, and in its class.
   */
  public Node addDevice(String className, @Nullable Node parent, String name) {
    Node dir = (parent == null ? at("devices/virtual") : parent).dir(className + "/" + name);
    dir.link("subsystem", dir("class/" + className).link(name, dir));
    return parent == null ? dir : dir.link("device", parent);
  }

  public void linkTo(String target) {
    call(() -> Files.createSymbolicLink(path, path.getFileSystem().getPath(target)));
  }

  public void moveTo(Node target) {
    call(() -> Files.move(path, target.path));
  }

  /** Deletes this entry and what is beneath it, if it exists. Links are not followed. */
  public void delete() {
    if (isLink() || exists()) {
      realChildren().forEach(Node::delete);
      call(() -> tree.delete(path));
    }
  }

  ImmutableList<Node> realChildren() {
    return isLink() ? ImmutableList.of() : children();
  }

  /** Makes this entry and all now beneath it fail for readers; null heals. The hidden stay so. */
  public void fail(@Nullable Failure failure) {
    if (!Failure.HIDDEN.equals(fault())) {
      setFault(failure);
      Failure beneath = Failure.DENIED.equals(failure) ? Failure.UNREACHABLE : failure;
      realChildren().forEach(child -> child.fail(beneath));
    }
  }

  /** Makes reads of this entry and of all that is now beneath it block, or lets them go on. */
  public void setHung(boolean hangs) {
    if (isLink() || exists()) {
      tree.setHung(key(), hangs);
      realChildren().forEach(child -> child.setHung(hangs));
    }
  }

  /** Blocks as a read of this entry would. */
  public void awaitRelease() {
    tree.awaitRelease(key(), toString());
  }

  @Nullable Failure fault() {
    return tree.hasFaults() ? tree.fault(key()) : null;
  }

  /** Sets the fault of this entry alone. */
  public void setFault(@Nullable Failure failure) {
    tree.setFault(key(), failure);
  }

  private Object key() {
    return call(() -> Tree.key(path));
  }

  private interface Operation<T> {
    T run() throws IOException;
  }

  private <T> T call(Operation<T> operation) {
    synchronized (tree) {
      checkState(tree.isOpen(), "this FakeHost is closed");
      try {
        return operation.run();
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
