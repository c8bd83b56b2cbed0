package io.rdmamap.ethtool;

import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/** The C library's calls, mapped directly. After a failure, {@link #errno()} has the cause. */
final class Libc {
  static final int EINTR = 4;
  static final int EFAULT = 14;
  static final int ENODEV = 19;
  static final int EOPNOTSUPP = 95;

  private Libc() {}

  static void load() {
    // MIPS and SPARC number their errors and flags differently.
    if (!Platform.isLinux() || Platform.isMIPS() || Platform.isSPARC()) {
      throw new UnsupportedOperationException(
          System.getProperty("os.name") + " on " + Platform.ARCH + " is not supported");
    }
    Native.register(Libc.class, Platform.C_LIBRARY_NAME);
  }

  static int errno() {
    return Native.getLastError();
  }

  static EthtoolException failure(String what, int errno) {
    return new EthtoolException(
        EthtoolException.Reason.FAILED, what + ": " + strerror(errno) + " (errno " + errno + ")");
  }

  static native int socket(int domain, int type, int protocol);

  static native int ioctl(int fd, NativeLong request, Pointer argument);

  static native int close(int fd);

  static native Pointer mmap(
      @Nullable Pointer address,
      NativeLong length,
      int protection,
      int flags,
      int fd,
      NativeLong offset);

  static native int mprotect(Pointer address, NativeLong length, int protection);

  static native int munmap(Pointer address, NativeLong length);

  static native String strerror(int errno);
}
