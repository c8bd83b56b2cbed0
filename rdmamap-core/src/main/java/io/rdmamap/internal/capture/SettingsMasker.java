package io.rdmamap.internal.capture;

import com.google.common.base.Splitter;
import io.rdmamap.internal.name.Addresses;
import io.rdmamap.internal.settings.Route;
import io.rdmamap.placement.Subnet;
import java.net.InetAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Masks the settings that hold addresses, or the names of users, jobs and pods. */
record SettingsMasker(Pseudonyms pseudonyms) {
  private static final Pattern CGROUP_PATH =
      Pattern.compile("(/sys/fs/cgroup(?:/unified|/(?:[a-z_,]+,)?rdma(?:,[a-z_,]+)?)?+(?=/))(.*)");
  private static final Pattern CGROUP_LINE = Pattern.compile("(?m)^(\\d+:[^:]*:)(.*)$");

  String folder(String path) {
    Matcher cgroup = CGROUP_PATH.matcher(path);
    return cgroup.matches() ? cgroup.group(1) + cgroups(cgroup.group(2)) : path;
  }

  /** Returns the masked text of a file; empty if it is not one of these. */
  Optional<String> value(Entry entry, String text) {
    return switch (entry.parent().startsWith("/proc/") ? entry.path() : "") {
      case "/proc/self/cgroup" ->
          Optional.of(
              CGROUP_LINE
                  .matcher(text)
                  .replaceAll(
                      line -> Matcher.quoteReplacement(line.group(1) + cgroups(line.group(2)))));
      case "/proc/self/net/route" ->
          Optional.of(text.lines().flatMap(this::route).collect(Collectors.joining("\n")));
      case "/proc/self/uid_map" ->
          Optional.of(text.matches("0\\s+0\\s+4294967295") ? text : "0 1 1");
      default -> Optional.empty();
    };
  }

  /** A process's cgroups are one chain, so their depth tells them apart. */
  private static String cgroups(String path) {
    StringBuilder masked = new StringBuilder();
    int depth = 0;
    for (String name : Splitter.on('/').omitEmptyStrings().split(path)) {
      masked.append(name.equals("..") ? "/.." : "/group" + ++depth);
    }
    return masked.isEmpty() ? "/" : masked.toString();
  }

  private Stream<String> route(String line) {
    try {
      Route route = Route.parse(line);
      Subnet subnet = route.subnet();
      InetAddress address = Addresses.of(pseudonyms.bytes(subnet.address().getAddress()));
      Route masked =
          new Route(pseudonyms.names(route.netdev()), Subnet.of(address, subnet.prefixLength()));
      return route.isToSubnet() ? Stream.of(masked.line()) : Stream.empty();
    } catch (IllegalArgumentException noRoute) {
      return Stream.empty();
    }
  }
}
