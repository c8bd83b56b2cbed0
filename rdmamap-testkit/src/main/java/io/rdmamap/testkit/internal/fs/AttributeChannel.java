package io.rdmamap.testkit.internal.fs;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import org.jspecify.annotations.Nullable;

/**
 * A file open for reading, as in sysfs: a read at offset 0 asks for a fresh value and may fail,
 * later offsets continue the old text, and once the file is removed every read fails.
 */
final class AttributeChannel extends FileChannel implements Tree.Handle {
  private final Tree tree;
  private final FileChannel file;
  private final Object key;
  private final Access read;
  private final long reportedSize;
  private byte @Nullable [] value;
  private long position;
  private boolean gone;

  AttributeChannel(Tree tree, FileChannel file, Object key, String path, long reportedSize) {
    this.tree = tree;
    this.file = file;
    this.key = key;
    this.read = new Access(Access.Kind.READ, path);
    this.reportedSize = reportedSize;
  }

  @Override
  public String path() {
    return read.path();
  }

  @Override
  public void deleted(Object deletedKey) {
    gone |= key.equals(deletedKey);
  }

  @Override
  public int read(ByteBuffer target, long offset) throws IOException {
    checkArgument(offset >= 0, "negative position");
    checkOpen();
    try {
      synchronized (tree) {
        byte[] text = value;
        if (offset == 0 || text == null || gone) {
          value = null;
          text = freshValue();
          value = text;
        }
        if (offset >= text.length) {
          return -1;
        }
        int count = (int) Math.min(target.remaining(), text.length - offset);
        target.put(text, (int) offset, count);
        return count;
      }
    } catch (ClosedChannelException e) {
      close(); // An interrupt closed the file beneath, as it closes a real channel.
      throw e;
    }
  }

  private byte[] freshValue() throws IOException {
    tree.record(read);
    tree.awaitRelease(key, path());
    byte[] text = new byte[(int) file.size()];
    file.read(ByteBuffer.wrap(text), 0);
    Failure fault = gone ? Failure.ENODEV : tree.fault(key);
    // Permissions are checked at open only.
    String error =
        fault != null && fault.stage() == Failure.Stage.READ
            ? fault.message()
            : Content.error(text);
    if (error != null) {
      throw new IOException(error);
    }
    return text;
  }

  @Override
  public synchronized int read(ByteBuffer target) throws IOException {
    int count = read(target, position);
    position += Math.max(count, 0);
    return count;
  }

  @Override
  public synchronized long read(ByteBuffer[] targets, int offset, int length) throws IOException {
    long total = 0;
    for (int i = offset; i < offset + length; i++) {
      int count = read(targets[i]);
      if (count < 0) {
        return total == 0 ? -1 : total;
      }
      total += count;
    }
    return total;
  }

  @Override
  public synchronized long position() throws IOException {
    checkOpen();
    return position;
  }

  @Override
  public synchronized FileChannel position(long newPosition) throws IOException {
    checkArgument(newPosition >= 0, "negative position");
    checkOpen();
    position = newPosition;
    return this;
  }

  @Override
  public long size() throws IOException {
    checkOpen();
    return reportedSize;
  }

  @Override
  public long transferTo(long offset, long count, WritableByteChannel target) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(count, reportedSize));
    return read(buffer, offset) <= 0 ? 0 : target.write(buffer.flip());
  }

  @Override
  public void force(boolean metaData) throws IOException {
    checkOpen();
  }

  @Override
  public MappedByteBuffer map(MapMode mode, long offset, long size) throws IOException {
    throw new IOException(Failure.ENODEV.message()); // What mmap of an attribute gives.
  }

  @Override
  public FileLock lock(long offset, long size, boolean shared) throws IOException {
    return file.lock(offset, size, shared);
  }

  @Override
  public FileLock tryLock(long offset, long size, boolean shared) throws IOException {
    return file.tryLock(offset, size, shared);
  }

  @Override
  public int write(ByteBuffer source) {
    throw new NonWritableChannelException();
  }

  @Override
  public int write(ByteBuffer source, long offset) {
    throw new NonWritableChannelException();
  }

  @Override
  public long write(ByteBuffer[] sources, int offset, int length) {
    throw new NonWritableChannelException();
  }

  @Override
  public FileChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public long transferFrom(ReadableByteChannel source, long offset, long count) {
    throw new NonWritableChannelException();
  }

  private void checkOpen() throws ClosedChannelException {
    if (!isOpen()) {
      throw new ClosedChannelException();
    }
  }

  @Override
  protected void implCloseChannel() throws IOException {
    tree.closed(this);
    file.close();
  }
}
