package io.rdmamap.internal.linux;

import com.google.common.base.Ascii;
import java.util.Arrays;

/** The functions of the C library that rdmamap calls. */
enum Libc {
  OPEN,
  CLOSE,
  READ,
  WRITE,
  IOCTL,
  POLL,
  SOCKET,
  CONNECT,
  SETSOCKOPT,
  SEND,
  RECV,
  EVENTFD,
  CALLOC,
  FREE,
  MMAP,
  MPROTECT,
  MUNMAP;

  @SuppressWarnings("ImmutableEnumChecker") // a cache of what never changes
  private volatile long address;

  /** Returns the result as it is. */
  long invoke(long... arguments) {
    Binding binding = NativeAccess.binding();
    if (address == 0) {
      address = binding.function(Ascii.toLowerCase(name()));
    }
    return binding.call(address, Arrays.copyOf(arguments, Binding.ARGUMENTS));
  }

  /** Returns a descriptor, a count or 0; or, as the kernel does, the error number negated. */
  int attempt(long... arguments) {
    int result = (int) invoke(arguments);
    return result == -1 ? -NativeAccess.binding().errno() : result;
  }

  /** As {@link #attempt}, but throws on an error, and goes on after a signal. */
  int call(long... arguments) throws SystemCallException {
    int result;
    do {
      result = attempt(arguments);
    } while (result == -Errno.EINTR);
    if (result < 0) {
      throw new SystemCallException(-result);
    }
    return result;
  }
}
