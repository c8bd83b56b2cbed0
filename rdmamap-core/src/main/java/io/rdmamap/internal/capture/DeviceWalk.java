package io.rdmamap.internal.capture;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Interner;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.fs.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies the files that one device's driver serves. Devices can be walked side by side. */
record DeviceWalk(Copier copier, List<String> netdevs, Set<String> portGuids) {
  private static final ImmutableSet<String> COUNTER_FOLDERS =
      ImmutableSet.of("counters", "counters_ext", "hw_counters");

  /**
   * What a walk found.
   *
   * @param netdevs those that the device's files name
   * @param portGuids as 16 hex digits each
   */
  record Result(
      List<Entry> entries, List<String> netdevs, Set<String> portGuids, List<Problem> problems) {}

  static Result of(Path root, DeviceFilter filter, String name, Interner<String> strings) {
    Sysfs sysfs = Sysfs.at(root);
    DeviceWalk walk = new DeviceWalk(new Copier(strings), new ArrayList<>(), new HashSet<>());
    Dir dir = walk.copier.folder(sysfs.top(), "sys/class/infiniband/" + name);
    List<Problem> problems = new ArrayList<>();
    if (dir != null) {
      walk.device(sysfs.top(), dir, name, filter);
      sysfs.problems().stream()
          .filter(p -> p.kind() == Problem.Kind.TIMED_OUT)
          .forEach(problems::add);
      if (!dir.isCurrent()) {
        String why = "the device was removed or renamed meanwhile, so its capture is incomplete";
        problems.add(Problem.of(Problem.Kind.VANISHED, "/sys/class/infiniband/" + name, why));
      }
    }
    return new Result(walk.copier.entries(), walk.netdevs, walk.portGuids, problems);
  }

  private void device(Dir top, Dir dir, String name, DeviceFilter filter) {
    copier.files(dir, file -> true);
    counters(copier.folder(dir, "hw_counters"));
    netdevs.add(copier.file(dir, "parent"));
    // Before Linux 5.2, CM statistics had a device of their own.
    Dir oldCm = dir.has(name) ? copier.folder(dir, name) : null;
    Dir oldCmListed = copier.folder(top, "sys/class/infiniband_cm/" + name);
    Dir ports = copier.folder(dir, "ports");
    for (String number : copier.list(ports)) {
      if (Text.index(number) >= 0 && filter.includesPort(new PortId(name, Text.index(number)))) {
        port(copier.folder(ports, number));
        copier.files(copier.folder(dir, "tc/" + number), "traffic_class"::equals);
        copier.attributes(
            copier.folder(top, "sys/kernel/config/rdma_cm/" + name + "/ports/" + number));
        counterFolders(copier.folder(oldCm != null ? oldCm : oldCmListed, number));
      }
    }
  }

  private void port(@Nullable Dir port) {
    copier.files(port, file -> true);
    for (String gid : copier.table(copier.folder(port, "gids"))) {
      String digits = gid.replace(":", "");
      if (digits.length() == 32) {
        portGuids.add(digits.substring(16));
      }
    }
    copier.table(copier.folder(port, "gid_attrs/types"));
    netdevs.addAll(copier.table(copier.folder(port, "gid_attrs/ndevs")));
    copier.table(copier.folder(port, "pkeys"));
    counterFolders(port);
  }

  private void counterFolders(@Nullable Dir holder) {
    for (String name : copier.list(holder)) {
      if (COUNTER_FOLDERS.contains(name) || name.startsWith("cm_")) {
        counters(copier.folder(holder, name));
      }
    }
  }

  private void counters(@Nullable Dir folder) {
    // Only a read of this one fills mlx5's cache for the others.
    copier.files(folder, "rx_write_requests"::equals);
    copier.attributes(folder);
  }
}
