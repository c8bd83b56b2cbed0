package io.rdmamap.internal.counter;

import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.live.DirectSource;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses, for each sample, which of a port's groups are read whole instead of file by file. */
final class DirectReader {
  private final @Nullable DirectPort port;
  private final @Nullable DirectHardware hardware;

  /** Netlink works on a link that is down, and to leave it then would cost a delta. */
  private boolean begun;

  private DirectReader(@Nullable DirectPort port, @Nullable DirectHardware hardware) {
    this.port = port;
    this.hardware = hardware;
    this.begun = port == null;
  }

  /** Returns null if only files are to be read. */
  static @Nullable DirectReader of(
      Sampling request,
      RdmaDevice device,
      PortId id,
      PortRole role,
      Dir dir,
      List<GroupReader> groups,
      OpenFiles files) {
    DirectSource direct = request.direct();
    if (direct == null || groups.isEmpty()) {
      return null;
    }
    Optional<String> never = DirectPort.whyNever(device, role, dir);
    if (never.isPresent()) {
      direct.fellBack(id, never.get());
      return null;
    }
    CounterSource source = request.source();
    DirectPort port = null;
    DirectHardware hardware = null;
    for (GroupReader group : groups) {
      if (group.selected().stream().allMatch(GroupReader::isOnlyInSysfs)) {
        continue;
      }
      if (group.listing().group() == CounterGroup.PORT) {
        port = new DirectPort(request, device, id, dir, group, files);
      } else if (group.listing().group() == CounterGroup.HARDWARE && source != null) {
        hardware = new DirectHardware(source, device, id.number(), group);
      }
    }
    return new DirectReader(port, hardware);
  }

  /** Reads a group. They come in the order of {@link CounterGroup}. */
  CounterSet read(GroupReader group, ByteBuffer scratch, long now) {
    CounterGroup which = group.listing().group();
    CounterSet set = null;
    if (which == CounterGroup.PORT && port != null) {
      set = port.read(scratch, now);
      begun |= set != null;
    } else if (which == CounterGroup.HARDWARE && hardware != null && begun) {
      set = hardware.read(scratch, now);
    }
    return set != null ? set : group.read(scratch, now);
  }

  /** See {@link DirectPort#isSteady}. */
  boolean isSteady() {
    return port != null && port.isSteady();
  }

  /** See {@link DirectHardware#answer}. */
  @Nullable CounterSet sourceAnswer() {
    return hardware == null ? null : hardware.answer();
  }
}
