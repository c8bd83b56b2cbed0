package io.rdmamap.internal.memory;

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
 * A file open for reading, as in sysfs: a read at offset 0 asks for a fresh value and may fail, and
 * later offsets continue the old one.
 */
public abstract class MemoryChannel extends FileChannel {
  private final long size;
  private volatile byte @Nullable [] value;
  private long position;

  protected MemoryChannel(long size) {
    this.size = size;
  }

  /** Returns the file's content now. */
  protected abstract byte[] fetch() throws IOException;

  /** Makes the next read fetch, whatever its offset. */
  protected final void forget() {
    value = null;
  }

  @Override
  public int read(ByteBuffer into, long from) throws IOException {
    if (!isOpen()) {
      throw new ClosedChannelException();
    }
    byte[] content = value;
    if (from == 0 || content == null) {
      forget();
      content = fetch();
      value = content;
    }
    if (from >= content.length) {
      return -1;
    }
    int count = (int) Math.min(into.remaining(), content.length - from);
    into.put(content, (int) from, count);
    return count;
  }

  @Override
  public synchronized int read(ByteBuffer into) throws IOException {
    int count = read(into, position);
    position += Math.max(count, 0);
    return count;
  }

  @Override
  public long read(ByteBuffer[] into, int offset, int length) throws IOException {
    for (int i = offset; i < offset + length; i++) {
      if (into[i].hasRemaining()) {
        return read(into[i]);
      }
    }
    return 0;
  }

  @Override
  public synchronized long position() {
    return position;
  }

  @Override
  public synchronized FileChannel position(long to) {
    position = to;
    return this;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int write(ByteBuffer from) {
    throw new NonWritableChannelException();
  }

  @Override
  public int write(ByteBuffer from, long at) {
    throw new NonWritableChannelException();
  }

  @Override
  public long write(ByteBuffer[] from, int offset, int length) {
    throw new NonWritableChannelException();
  }

  @Override
  public FileChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public void force(boolean metadata) {}

  @Override
  public long transferFrom(ReadableByteChannel from, long at, long count) {
    throw new NonWritableChannelException();
  }

  @Override
  public long transferTo(long at, long count, WritableByteChannel to) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(count, size));
    return read(buffer, at) <= 0 ? 0 : to.write(buffer.flip());
  }

  @Override
  public MappedByteBuffer map(MapMode mode, long at, long size) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileLock lock(long at, long size, boolean shared) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileLock tryLock(long at, long size, boolean shared) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected void implCloseChannel() throws IOException {}
}
