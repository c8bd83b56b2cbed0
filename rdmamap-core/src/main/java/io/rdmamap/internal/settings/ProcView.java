package io.rdmamap.internal.settings;

import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.nio.file.Path;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where procfs and the cgroups describe a root's process. Procfs answers for whoever reads it, so a
 * root that is a process's own is looked up from outside.
 *
 * @param sysfs the look that holds {@code proc} and the cgroups
 * @param pid the process; empty for this one
 */
public record ProcView(Sysfs sysfs, OptionalLong pid) {
  private static final Pattern PROCESS_ROOT = Pattern.compile("/proc/([0-9]{1,9})/root");

  /** Returns the view for a root, of which {@code look} is a look. */
  public static ProcView of(Path root, Sysfs look) {
    Matcher process = PROCESS_ROOT.matcher(root.toString());
    if (!process.matches()) {
      return new ProcView(look, OptionalLong.empty());
    }
    OptionalLong pid = OptionalLong.of(Long.parseLong(process.group(1)));
    try {
      return new ProcView(Sysfs.at(Objects.requireNonNull(root.getRoot())), pid);
    } catch (RdmaException outsideIsClosed) {
      return new ProcView(look, pid);
    }
  }

  public @Nullable Dir process() {
    return inProc(pid.isPresent() ? Long.toString(pid.getAsLong()) : "self");
  }

  /** Returns the folder of the routes of the process's network namespace. */
  public @Nullable Dir network() {
    Dir process = process();
    Dir own = process == null ? null : process.child("net");
    // A copy may have the folder in place of the link to it.
    return own != null || pid.isPresent() ? own : inProc("net");
  }

  /** Returns the IPv4 settings by netdev, unless the process has other ones than this process. */
  public @Nullable Dir ipv4() {
    if (pid.isPresent()) {
      String theirs = networkNamespace(process());
      if (theirs == null || !theirs.equals(networkNamespace(inProc("self")))) {
        return null;
      }
    }
    return sysfs.top().dir("proc/sys/net/ipv4/conf");
  }

  /** {@code self} dangles in the procfs of another PID namespace, which is no problem. */
  private @Nullable Dir inProc(String name) {
    Dir proc = sysfs.top().child("proc");
    return proc == null ? null : proc.probe(name);
  }

  private static @Nullable String networkNamespace(@Nullable Dir process) {
    Dir namespaces = process == null ? null : process.probe("ns");
    return namespaces == null ? null : namespaces.linkTarget("net");
  }
}
