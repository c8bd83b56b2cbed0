package io.rdmamap.netlink.internal.kernel;

import io.rdmamap.cable.Cable;
import io.rdmamap.netlink.internal.message.Attributes;
import io.rdmamap.netlink.internal.message.Query;
import java.util.Optional;

/** The dump of health reporters, with numbers from the kernel's {@code linux/devlink.h}. */
final class Devlink {
  static final String FAMILY = "devlink";

  private static final byte HEALTH_REPORTER_GET = 52;
  private static final int BUS = 1;
  private static final int DEVICE = 2;
  private static final int PORT = 3;
  private static final int REPORTER = 114;
  private static final int NAME = 115;
  private static final int STATE = 116;
  private static final int ERRORS = 117;
  private static final int RECOVERIES = 118;

  private Devlink() {}

  /** Naming the device keeps a hung one from holding up the others, on kernels that heed it. */
  static Query query(int family, String handle) {
    int slash = handle.indexOf('/');
    return Query.dump(family, GenericNetlink.header(HEALTH_REPORTER_GET))
        .with(BUS, GenericNetlink.string(handle.substring(0, slash)))
        .with(DEVICE, GenericNetlink.string(handle.substring(slash + 1)));
  }

  /** Returns a message's reporter, if it belongs to the device. */
  static Optional<Cable.Reporter> reporter(Attributes message, String handle) {
    message.indexed();
    String bus = message.require(BUS, "a reporter has no bus").string();
    if (!handle.equals(bus + "/" + message.require(DEVICE, "a reporter has no device").string())) {
      return Optional.empty();
    }
    String port = message.has(PORT) ? "/" + message.u32() : "";
    Attributes reporter = message.require(REPORTER, "a message has no reporter").nested().indexed();
    return Optional.of(
        new Cable.Reporter(
            handle + port,
            reporter.require(NAME, "a reporter has no name").string(),
            reporter.require(STATE, "a reporter has no state").u8() == 0,
            reporter.require(ERRORS, "a reporter has no count of errors").u64(),
            reporter.require(RECOVERIES, "a reporter has no count of recoveries").u64()));
  }
}
