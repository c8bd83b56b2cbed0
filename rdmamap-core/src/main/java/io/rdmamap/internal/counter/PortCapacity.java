package io.rdmamap.internal.counter;

import com.google.common.base.Ticker;
import io.rdmamap.device.Bond;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PortRole;
import io.rdmamap.internal.device.PortRoles;
import io.rdmamap.internal.fs.Dir;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Follows what one port can carry. */
final class PortCapacity {
  /**
   * Reading a member's speed takes the kernel's lock on all networking, so fast polls share a read.
   */
  private static final long REREAD_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Ticker ticker;
  private final PortRoles roles;
  private final int number;
  private final Dir port;
  private @Nullable Bond bond;
  private long readAt;

  PortCapacity(Ticker ticker, PortRoles roles, PortRole role, int number, Dir port) {
    this.ticker = ticker;
    this.roles = roles;
    this.number = number;
    this.port = port;
    this.bond = role.carriesWholeBond() ? roles.bond(number, port) : null;
    this.readAt = ticker.read();
  }

  OptionalLong at(@Nullable LinkRate rate) {
    if (bond != null && ticker.read() - readAt >= REREAD_NANOS) {
      readAt = ticker.read();
      bond = roles.bond(number, port);
    }
    OptionalLong members = bond == null ? OptionalLong.empty() : bond.capacity();
    return members.isPresent() || rate == null || roles.hasMadeUpRate()
        ? members
        : OptionalLong.of(rate.bitsPerSecond());
  }
}
