package io.rdmamap.testkit;

import io.rdmamap.testkit.internal.fs.Failure;

/** A way for a file to fail. All but the last fail the read after a good open, as sysfs does. */
public enum Fault {
  /** {@code EINVAL}: an empty GID slot, a port with no cable, a driver that does not reply. */
  INVALID_ARGUMENT(Failure.EINVAL),
  /** {@code ENODEV}: the device is being removed, or the port has lost its netdev. */
  NO_SUCH_DEVICE(Failure.ENODEV),
  /** {@code EOPNOTSUPP}: the driver has no such query. */
  NOT_SUPPORTED(Failure.EOPNOTSUPP),
  /** {@code EIO}: a firmware command failed. */
  IO_ERROR(new Failure(Failure.Stage.READ, "Input/output error")),
  /** {@code ETIMEDOUT}: the firmware did not answer. The simulated read does not wait. */
  TIMED_OUT(new Failure(Failure.Stage.READ, "Connection timed out")),
  /** {@code EACCES} on opening or listing. A file that is already open goes on working. */
  PERMISSION_DENIED(Failure.DENIED);

  @SuppressWarnings("ImmutableEnumChecker") // A record of an enum and a string.
  final Failure failure;

  Fault(Failure failure) {
    this.failure = failure;
  }
}
