package io.rdmamap.internal.linux;

import io.rdmamap.device.Problem;

/** Linux's error numbers, in words that do not depend on the locale. */
public final class Errno {
  public static final int EPERM = 1;
  public static final int ENOENT = 2;
  public static final int EINTR = 4;
  public static final int EAGAIN = 11;
  public static final int EACCES = 13;
  public static final int EFAULT = 14;
  public static final int ENODEV = 19;
  public static final int EINVAL = 22;
  public static final int ENOSPC = 28;
  public static final int EPROTONOSUPPORT = 93;
  public static final int EOPNOTSUPP = 95;
  public static final int ENOBUFS = 105;
  public static final int ETIMEDOUT = 110;

  private Errno() {}

  public static Problem.Kind kindOf(int errno) {
    return switch (errno) {
      case EPERM, EACCES -> Problem.Kind.DENIED;
      case ENOENT, ENODEV -> Problem.Kind.VANISHED;
      case EOPNOTSUPP -> Problem.Kind.UNSUPPORTED;
      case ETIMEDOUT -> Problem.Kind.TIMED_OUT;
      default -> Problem.Kind.FAILED;
    };
  }

  /** Returns the error's name and its meaning, as in {@code ENODEV (no such device)}. */
  public static String describe(int errno) {
    return switch (errno) {
      case EPERM -> "EPERM (not permitted)";
      case ENOENT -> "ENOENT (no such object)";
      case EINTR -> "EINTR (interrupted)";
      case 5 -> "EIO (input/output error)";
      case 6 -> "ENXIO (no such device or address)";
      case 9 -> "EBADF (bad descriptor)";
      case EAGAIN -> "EAGAIN (try again)";
      case 12 -> "ENOMEM (out of memory)";
      case EACCES -> "EACCES (permission denied)";
      case EFAULT -> "EFAULT (bad address)";
      case 16 -> "EBUSY (busy)";
      case ENODEV -> "ENODEV (no such device)";
      case EINVAL -> "EINVAL (the device is gone, or it or the kernel lacks this request)";
      case 23 -> "ENFILE (too many open files in the system)";
      case 24 -> "EMFILE (too many open files)";
      case 25 -> "ENOTTY (not that kind of device)";
      case ENOSPC -> "ENOSPC (no space)";
      case 38 -> "ENOSYS (the kernel or sandbox lacks this call)";
      case 90 -> "EMSGSIZE (the reply does not fit in one message)";
      case EPROTONOSUPPORT -> "EPROTONOSUPPORT (no such protocol)";
      case EOPNOTSUPP -> "EOPNOTSUPP (not supported)";
      case 97 -> "EAFNOSUPPORT (sockets of this family are not allowed)";
      case ENOBUFS -> "ENOBUFS (no buffer space)";
      case ETIMEDOUT -> "ETIMEDOUT (the device did not answer)";
      default -> "error " + errno;
    };
  }
}
