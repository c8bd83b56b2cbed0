package io.rdmamap.internal.capture;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.settings.NetdevReader;
import io.rdmamap.internal.settings.ProcFile;
import io.rdmamap.internal.settings.ProcView;
import io.rdmamap.internal.settings.ProcessReader;
import io.rdmamap.internal.settings.SettingsReader;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies the settings of the kernel and of the root's process. Of a file with many lines it keeps
 * those that are read, and the process becomes {@code /proc/self} whichever it was.
 */
record SettingsWalk(Copier copier, Sysfs sysfs, ProcView view) {
  private static final String SELF = "/proc/self";

  void kernel() {
    copier.files(sys("module/ib_core/parameters"), "netns_mode"::equals);
    sys("module/nvidia");
    SettingsReader.PEER_MEMORY.forEach(this::sys);
    copier.files(sys("class/dmi/id"), ImmutableSet.of("sys_vendor", "product_name")::contains);
    Dir proc = view.sysfs().top().probe("proc");
    excerpt(
        proc,
        "/proc",
        ProcFile.CPUINFO,
        lines ->
            lines.map(line -> "flags\t:" + (line.contains(" hypervisor") ? " hypervisor" : "")));
    Dir random = proc == null ? null : copier.folder(proc, "sys/kernel/random");
    if (random != null) {
      copier.file(random, "boot_id");
    }
  }

  void network(Collection<String> netdevs) {
    if (netdevs.isEmpty()) {
      return;
    }
    excerpt(
        view.network(),
        SELF + "/net",
        ProcFile.ROUTE,
        lines -> lines.filter(line -> netdevs.contains(firstWord(line))));
    Dir ipv4 = view.ipv4();
    for (String netdev : Iterables.concat(List.of("all"), netdevs)) {
      copier.files(copier.folder(ipv4, netdev), NetdevReader.ARP_FILES::contains);
    }
  }

  void process(DeviceFilter filter) {
    for (ProcFile file :
        List.of(ProcFile.LIMITS, ProcFile.STATUS, ProcFile.UID_MAP, ProcFile.CGROUP)) {
      excerpt(view.process(), SELF, file, lines -> lines);
    }
    for (Dir cgroup : ProcessReader.cgroups(view)) {
      // By the name of the way that led there, which in version 1 may be a link.
      String path = cgroup.pathOf("").replaceFirst("/$", "");
      copier.put(new Entry(Entry.Kind.DIRECTORY, path, ""));
      for (ProcFile file : List.of(ProcFile.RDMA_MAX, ProcFile.RDMA_CURRENT)) {
        excerpt(
            cgroup, path, file, lines -> lines.filter(l -> filter.includesDevice(firstWord(l))));
      }
    }
  }

  private void excerpt(
      @Nullable Dir dir, String savedIn, ProcFile file, UnaryOperator<Stream<String>> kept) {
    if (dir != null) {
      copier.text(
          savedIn,
          file.file(),
          name -> kept.apply(file.lines(dir).stream()).map(line -> line + "\n").collect(joining()));
    }
  }

  private @Nullable Dir sys(String path) {
    return sysfs.dir(path) == null ? null : copier.folder(sysfs.top(), "sys/" + path);
  }

  private static String firstWord(String line) {
    return line.split("\\s", 2)[0];
  }
}
