package io.rdmamap.ethtool;

import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;

/**
 * Zeroed native memory that ends at an inaccessible page. The ethtool calls take no buffer size, so
 * a kernel that has more to write than it announced gets EFAULT here, not the JVM's memory.
 */
final class GuardedBuffer implements AutoCloseable {
  /** A multiple of every page size that Linux uses on the supported processors. */
  private static final int PAGE = 64 << 10;

  private static final int PROT_NONE = 0;
  private static final int PROT_READ_WRITE = 3;
  private static final int MAP_PRIVATE_ANONYMOUS = 0x22;

  private final Pointer start;
  private final int capacity;

  GuardedBuffer(int atLeast) {
    capacity = (atLeast / PAGE + 1) * PAGE;
    start = Libc.mmap(null, mapped(), PROT_NONE, MAP_PRIVATE_ANONYMOUS, -1, new NativeLong(0));
    // MAP_FAILED is -1 at the width of a pointer; no page starts at an odd address.
    if ((Pointer.nativeValue(start) & 1) != 0) {
      throw Libc.failure("cannot map memory for ethtool statistics", Libc.errno());
    }
    if (Libc.mprotect(start, new NativeLong(capacity), PROT_READ_WRITE) != 0) {
      int errno = Libc.errno();
      close();
      throw Libc.failure("cannot map memory for ethtool statistics", errno);
    }
  }

  private NativeLong mapped() {
    return new NativeLong(capacity + PAGE);
  }

  Pointer pointer() {
    return start;
  }

  int capacity() {
    return capacity;
  }

  @Override
  public void close() {
    Libc.munmap(start, mapped());
  }
}
