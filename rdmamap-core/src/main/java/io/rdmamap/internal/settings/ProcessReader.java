package io.rdmamap.internal.settings;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.UnsignedLongs;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.settings.CgroupLimit;
import io.rdmamap.settings.ProcessLimits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads the limits of a process. */
public final class ProcessReader {
  private static final int CAP_IPC_LOCK = 14;
  private static final List<String> EVERY_UID = List.of("0", "0", "4294967295");

  private OptionalLong locked = OptionalLong.empty();
  private OptionalLong hardLocked = OptionalLong.empty();
  private OptionalLong pinned = OptionalLong.empty();
  private @Nullable Boolean mayLockAny;

  private ProcessReader() {}

  static @Nullable ProcessLimits read(ProcView view, DeviceFilter filter) {
    Dir process = view.process();
    if (process == null) {
      return null;
    }
    ProcessReader reader = new ProcessReader();
    ProcFile.LIMITS.parse(process, reader::lockedMemory);
    ProcFile.STATUS.parse(process, lines -> reader.status(lines, process));
    List<CgroupLimit> found = new ArrayList<>();
    String nearest = null;
    for (Dir cgroup : cgroups(view)) {
      nearest = folderOf(cgroup);
      addLimits(cgroup, filter, found);
    }
    return new ProcessLimits(
        view.pid(),
        reader.locked,
        reader.hardLocked,
        reader.pinned,
        Optional.ofNullable(reader.mayLockAny),
        Optional.ofNullable(nearest),
        ImmutableList.copyOf(found));
  }

  private ProcessReader lockedMemory(List<String> lines) {
    checkArgument(!lines.isEmpty(), "it has no row for locked memory");
    List<String> fields = Fields.of(lines.get(0), 5);
    OptionalLong hard = bytes(fields.get(4));
    locked = bytes(fields.get(3));
    hardLocked = hard;
    return this;
  }

  /** A container runtime's "no limit" can be any number from 2^63 up. */
  private static OptionalLong bytes(String text) {
    long value = text.equals("unlimited") ? -1 : UnsignedLongs.parseUnsignedLong(text);
    return OptionalLong.of(value < 0 ? ProcessLimits.UNLIMITED : value);
  }

  private ProcessReader status(List<String> lines, Dir process) {
    for (String line : lines) {
      String value = Fields.of(line, 2).get(1);
      if (line.startsWith("VmPin")) {
        pinned = OptionalLong.of(Fields.count(value) * 1024);
      } else if ((UnsignedLongs.parseUnsignedLong(value, 16) >>> CAP_IPC_LOCK & 1) == 0) {
        mayLockAny = false;
      } else if (!process.has(ProcFile.UID_MAP.file())) {
        mayLockAny = true; // A kernel without user namespaces.
      } else {
        mayLockAny =
            ProcFile.UID_MAP.parse(
                process, map -> map.size() == 1 && Fields.of(map.get(0), 3).equals(EVERY_UID));
      }
    }
    return this;
  }

  /**
   * Returns the process's rdma cgroup and those above it that the root shows, from the top down.
   */
  public static List<Dir> cgroups(ProcView view) {
    // The controller is in a hierarchy of its own (version 1), or else in the unified one.
    String line =
        ProcFile.CGROUP.parse(
            view.process(),
            lines ->
                lines.stream()
                    .filter(each -> lines.size() == 1 || !each.startsWith("0::"))
                    .findFirst()
                    .orElse(""));
    Dir dir = line == null || line.isEmpty() ? null : view.sysfs().dir("fs/cgroup");
    if (line == null || dir == null) {
      return List.of();
    }
    List<String> parts = Splitter.on(':').limit(3).splitToList(line);
    if (parts.size() < 3 || parts.get(2).startsWith("/..")) {
      return List.of(); // It is outside this process's cgroup namespace.
    } else if (!parts.get(1).isEmpty()) {
      dir = dir.child(parts.get(1));
    } else if (!dir.has("cgroup.controllers") && dir.has("unified")) {
      dir = dir.child("unified");
    }
    List<Dir> chain = new ArrayList<>();
    var names = Splitter.on('/').omitEmptyStrings().split(parts.get(2)).iterator();
    for (; dir != null; dir = names.hasNext() ? dir.child(names.next()) : null) {
      chain.add(dir);
    }
    return chain;
  }

  private record Resource(String device, String name) {}

  private static void addLimits(Dir cgroup, DeviceFilter filter, List<CgroupLimit> found) {
    Map<Resource, Long> limits = amounts(ProcFile.RDMA_MAX, cgroup);
    Map<Resource, Long> used = limits.isEmpty() ? limits : amounts(ProcFile.RDMA_CURRENT, cgroup);
    for (Map.Entry<Resource, Long> limit : limits.entrySet()) {
      Resource of = limit.getKey();
      if (filter.includesDevice(of.device())) {
        OptionalLong current = Fields.optional(used.get(of));
        found.add(
            new CgroupLimit(folderOf(cgroup), of.device(), of.name(), limit.getValue(), current));
      }
    }
  }

  private static Map<Resource, Long> amounts(ProcFile file, Dir cgroup) {
    return Objects.requireNonNullElse(file.parse(cgroup, ProcessReader::amounts), Map.of());
  }

  /** Parses lines such as {@code mlx5_0 hca_handle=2 hca_object=max}, leaving out each max. */
  private static Map<Resource, Long> amounts(List<String> lines) {
    Map<Resource, Long> amounts = new LinkedHashMap<>();
    for (String line : lines) {
      List<String> fields = Fields.of(line, 2);
      for (String field : fields.subList(1, fields.size())) {
        int equals = field.indexOf('=');
        checkArgument(equals > 0, "expected a limit such as hca_handle=2, not \"%s\"", field);
        if (!field.endsWith("=max")) {
          amounts.put(
              new Resource(fields.get(0), field.substring(0, equals)),
              Fields.count(field.substring(equals + 1)));
        }
      }
    }
    return amounts;
  }

  private static String folderOf(Dir dir) {
    String path = dir.pathOf("");
    return path.substring(0, path.length() - 1);
  }
}
