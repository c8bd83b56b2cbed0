package io.rdmamap.internal.linux;

import static com.google.common.base.Preconditions.checkState;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Zeroed native memory. Not thread-safe. */
public final class NativeMemory implements AutoCloseable {
  /** A multiple of every page size that Linux uses on the supported processors. */
  private static final int PAGE = 64 << 10;

  /** Room for any structure of ours, and for most datagrams. */
  private static final int SMALLEST = 1024;

  private static final int PROT_NONE = 0;
  private static final int PROT_READ_WRITE = 3;
  private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
  private static final long MAP_FAILED = -1;

  private final long address;
  private final ByteBuffer bytes;
  private final Runnable free;
  private boolean closed;

  private NativeMemory(long address, int capacity, Runnable free) {
    this.address = address;
    this.bytes = NativeAccess.binding().view(address, capacity).order(ByteOrder.nativeOrder());
    this.free = free;
  }

  /** Allocates more than this many bytes, so that text which is put there ends in a NUL. */
  public static NativeMemory allocate(int atLeast) throws SystemCallException {
    int capacity = Math.max(Math.addExact(atLeast, 1), SMALLEST);
    long address = Libc.CALLOC.invoke(capacity, 1);
    if (address == 0) {
      throw new SystemCallException(NativeAccess.binding().errno());
    }
    return new NativeMemory(address, capacity, () -> Libc.FREE.invoke(address));
  }

  /**
   * As {@link #allocate}, ending at an inaccessible page. Some calls take no buffer size, so a
   * kernel that has more to write than it announced gets EFAULT here, not the JVM's memory.
   */
  public static NativeMemory guarded(int atLeast) throws SystemCallException {
    int capacity = Math.multiplyExact(atLeast / PAGE + 1, PAGE);
    long mapped = (long) capacity + PAGE;
    long address = Libc.MMAP.invoke(0, mapped, PROT_NONE, MAP_PRIVATE_ANONYMOUS, -1, 0);
    if (address == MAP_FAILED) {
      throw new SystemCallException(NativeAccess.binding().errno());
    }
    var memory = new NativeMemory(address, capacity, () -> Libc.MUNMAP.invoke(address, mapped));
    try {
      Libc.MPROTECT.call(address, capacity, PROT_READ_WRITE);
    } catch (SystemCallException e) {
      memory.close();
      throw e;
    }
    return memory;
  }

  /** Returns the memory in native byte order. Do not keep it: after closing, a use would crash. */
  public ByteBuffer bytes() {
    checkState(!closed, "the memory is freed");
    return bytes;
  }

  public long address() {
    checkState(!closed, "the memory is freed");
    return address;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      free.run();
    }
  }
}
