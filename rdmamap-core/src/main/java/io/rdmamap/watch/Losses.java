package io.rdmamap.watch;

import static io.rdmamap.device.Problem.Kind.UNSUPPORTED;

import com.google.common.primitives.Longs;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How often a port has lost its link, by the first of its counters that can tell.
 *
 * @param netdev the netdev whose carrier is the port's link
 * @param counter where the count is from; null until one has been read
 */
record Losses(boolean ethernet, @Nullable String netdev, @Nullable Counter counter, long count) {
  /** The performance agent's counter has 8 bits, and stays at its highest value. */
  private static final long SATURATED = 255;

  private static final long NOT_LOOKED_FOR = -1;

  enum Counter {
    DRIVER,
    AGENT,
    /** Counts both ways, so a flap adds two. */
    CARRIER
  }

  static Losses unread(LinkLayer layer, @Nullable String netdev) {
    return new Losses(layer.equals(LinkLayer.ETHERNET), netdev, null, NOT_LOOKED_FOR);
  }

  /** Returns the present count, or this one if that cannot be read or is no news yet. */
  Losses readAgain(Dir port, Sysfs sysfs) {
    // An Ethernet adapter's agent, where it has one, may leave the counter at zero.
    for (Counter next :
        ethernet
            ? List.of(Counter.DRIVER, Counter.CARRIER, Counter.AGENT)
            : List.of(Counter.AGENT)) {
      Dir dir = folder(next, port, sysfs);
      String file = next == Counter.CARRIER ? "carrier_changes" : "link_downed";
      if (dir == null || !dir.has(file)) {
        continue;
      }
      String text = dir.probeText(file);
      Long now = text == null ? null : Longs.tryParse(text);
      if (now == null && next == counter) {
        return this; // Turning to another counter would lose what this one has seen meanwhile.
      } else if (now != null) {
        boolean stillDown = next == Counter.CARRIER && counter == next && now == count + 1;
        return stillDown ? this : new Losses(ethernet, netdev, next, now);
      }
    }
    return new Losses(ethernet, netdev, null, 0);
  }

  private @Nullable Dir folder(Counter of, Dir port, Sysfs sysfs) {
    return switch (of) {
      case DRIVER -> port.probe("hw_counters");
      case AGENT -> port.probe("counters");
      case CARRIER -> {
        Dir net = sysfs.dir("class/net");
        yield net == null || netdev == null ? null : net.probe(netdev);
      }
    };
  }

  /** Returns why a flap of this port would go unseen, if it would. */
  Optional<Problem> blindness(RdmaPort port) {
    // These have no cable of their own, and so no count to miss.
    if (port.role().isView()
        || port.role() == PortRole.INTERNAL
        || port.linkLayer().equals(LinkLayer.UNSPECIFIED)) {
      return Optional.empty();
    }
    String path =
        "/sys/class/infiniband/%s/ports/%s/counters/link_downed"
            .formatted(port.id().device(), port.number());
    String unseen = ", so a flap between two polls goes unseen";
    if (counter == Counter.AGENT && count == SATURATED) {
      return Optional.of(
          Problem.of(UNSUPPORTED, path, "stuck at 255" + unseen + "; perfquery -R resets it"));
    }
    return counter == null && count != NOT_LOOKED_FOR
        ? Optional.of(Problem.of(UNSUPPORTED, path, "hidden or unreadable" + unseen))
        : Optional.empty();
  }

  /** A lower count is a reset, which says nothing about the link. */
  boolean isMoreThan(Losses earlier) {
    return counter != null && counter == earlier.counter && count > earlier.count;
  }
}
