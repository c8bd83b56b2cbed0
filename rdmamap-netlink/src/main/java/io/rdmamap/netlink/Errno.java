package io.rdmamap.netlink;

/** Linux's error numbers, in words that do not depend on the locale. */
final class Errno {
  static final int EINTR = 4;
  static final int EAGAIN = 11;
  static final int EINVAL = 22;
  static final int EMSGSIZE = 90;
  static final int EPROTONOSUPPORT = 93;

  private Errno() {}

  static String describe(int errno) {
    return switch (errno) {
      case 1 -> "EPERM (not permitted)";
      case 2 -> "ENOENT (no such object)";
      case 5 -> "EIO (input/output error)";
      case 12 -> "ENOMEM (out of memory)";
      case 13 -> "EACCES (permission denied)";
      case 16 -> "EBUSY (busy)";
      case 19 -> "ENODEV (no such device)";
      case EINVAL -> "EINVAL (the device is gone, or it or the kernel lacks this request)";
      case 24 -> "EMFILE (too many open files)";
      case EMSGSIZE -> "EMSGSIZE (the reply does not fit in one message)";
      case 95 -> "EOPNOTSUPP (not supported)";
      case 97 -> "EAFNOSUPPORT (netlink sockets are not allowed)";
      case 105 -> "ENOBUFS (no buffer space)";
      case 110 -> "ETIMEDOUT (the device did not answer)";
      default -> "error " + errno;
    };
  }
}
