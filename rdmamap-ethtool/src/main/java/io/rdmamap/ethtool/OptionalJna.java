package io.rdmamap.ethtool;

import com.google.common.base.Suppliers;
import io.rdmamap.ethtool.EthtoolException.Reason;
import java.util.Optional;
import java.util.function.Supplier;

/** The gate to the classes that name JNA's types, which may be absent. */
final class OptionalJna {
  /** Loading is tried once: a failure is slow, and only the first one names its cause. */
  private static final Supplier<Optional<Throwable>> FAILURE = Suppliers.memoize(OptionalJna::load);

  private OptionalJna() {}

  static EthtoolSource ioctlSource() {
    Optional<Throwable> failure = FAILURE.get();
    if (failure.isPresent()) {
      throw new EthtoolException(
          Reason.SOURCE_MISSING,
          "the ethtool ioctl needs Linux and JNA (net.java.dev.jna:jna-jpms): " + failure.get(),
          failure.get());
    }
    return IoctlSource.create();
  }

  private static Optional<Throwable> load() {
    try {
      Libc.load();
      return Optional.empty();
    } catch (LinkageError | RuntimeException e) {
      return Optional.of(e);
    }
  }
}
