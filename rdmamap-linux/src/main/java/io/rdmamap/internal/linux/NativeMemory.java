package io.rdmamap.internal.linux;

import static com.google.common.base.Preconditions.checkState;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Zeroed native memory that ends at an inaccessible page. Some calls take no buffer size, so a
 * kernel that has more to write than it announced gets EFAULT here, not the JVM's memory. Not
 * thread-safe.
 */
public final class NativeMemory implements AutoCloseable {
  /** A multiple of every page size that Linux uses on the supported processors. */
  private static final int PAGE = 64 << 10;

  private static final int PROT_NONE = 0;
  private static final int PROT_READ_WRITE = 3;
  private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
  private static final long MAP_FAILED = -1;

  private final long address;
  private final int capacity;
  private final ByteBuffer bytes;
  private boolean closed;

  /** Maps more than this many bytes. */
  public NativeMemory(int atLeast) throws SystemCallException {
    capacity = Math.multiplyExact(atLeast / PAGE + 1, PAGE);
    address = Libc.MMAP.invoke(0, (long) capacity + PAGE, PROT_NONE, MAP_PRIVATE_ANONYMOUS, -1, 0);
    if (address == MAP_FAILED) {
      throw new SystemCallException(NativeAccess.binding().errno());
    }
    try {
      Libc.MPROTECT.call(address, capacity, PROT_READ_WRITE);
    } catch (SystemCallException e) {
      close();
      throw e;
    }
    bytes = NativeAccess.binding().view(address, capacity).order(ByteOrder.nativeOrder());
  }

  /** Returns the memory in native byte order. Do not keep it: after closing, a use would crash. */
  public ByteBuffer bytes() {
    checkState(!closed, "the memory is freed");
    return bytes;
  }

  /** Returns the address of the first byte. */
  public long address() {
    checkState(!closed, "the memory is freed");
    return address;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      Libc.MUNMAP.invoke(address, (long) capacity + PAGE);
    }
  }
}
