package io.rdmamap.internal.qos;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.GidType;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.fs.Text;
import io.rdmamap.qos.NetdevQos;
import io.rdmamap.qos.PortQos;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files in which MLNX_OFED and rdma_cm show settings. Most hosts have none of them. */
final class QosFiles {
  private static final Pattern GLOBAL_CLASS =
      Pattern.compile("^Global tclass=(.*)$", Pattern.MULTILINE);
  private static final int PRIORITIES = 8;

  private QosFiles() {}

  /** Returns the driver's answer, with what the netdev's folder adds. */
  static NetdevQos addTo(NetdevQos answer, @Nullable Dir netdev) {
    if (netdev == null) {
      return answer;
    }
    NetdevQos.Builder qos = answer.toBuilder();
    if (answer.trust().isEmpty()) {
      read(netdev.child("qos"), "trust", QosFiles::trust).ifPresent(qos::trust);
    }
    Dir notifier = netdev.dir("ecn/roce_np");
    enabled(notifier).ifPresent(qos::ecnNotifyPriorities);
    enabled(netdev.dir("ecn/roce_rp")).ifPresent(qos::ecnReactPriorities);
    read(notifier, "cnp_dscp", upTo(63)).ifPresent(qos::cnpDscp);
    read(notifier, "cnp_802p_prio", upTo(PRIORITIES - 1)).ifPresent(qos::cnpPriority);
    return qos.build();
  }

  /** Reads rdma_cm's folder only if it is there: making it is root's business. */
  static PortQos port(Sysfs sysfs, PortId port, List<String> netdevs, boolean tagged) {
    Dir devices = sysfs.deviceClass();
    Dir tc = devices == null ? null : devices.dir(port.device() + "/tc/" + port.number());
    Optional<OptionalInt> forced = read(tc, "traffic_class", QosFiles::globalClass);
    String folder = "/sys/class/infiniband/" + port.device() + "/tc";
    boolean unread =
        forced.isEmpty()
            && sysfs.problems().stream().anyMatch(problem -> problem.path().startsWith(folder));
    Dir cm = sysfs.dir("kernel/config/rdma_cm/" + port.device() + "/ports/" + port.number());
    return new PortQos(
        port,
        ImmutableList.copyOf(netdevs),
        tagged,
        unread ? Optional.empty() : Optional.of(forced.isPresent()),
        forced.orElse(OptionalInt.empty()),
        read(cm, "default_roce_tos", upTo(255)).map(OptionalInt::of).orElse(OptionalInt.empty()),
        read(cm, "default_roce_mode", QosFiles::mode));
  }

  /** Unknown unless every priority answers. */
  private static Optional<List<Integer>> enabled(@Nullable Dir role) {
    Dir flags = role == null ? null : role.child("enable");
    List<Integer> on = new ArrayList<>();
    for (int priority = 0; priority < PRIORITIES; priority++) {
      Optional<Integer> flag = read(flags, Integer.toString(priority), upTo(1));
      if (flag.isEmpty()) {
        return Optional.empty();
      } else if (flag.get() == 1) {
        on.add(priority);
      }
    }
    return Optional.of(on);
  }

  private static <T> Optional<T> read(@Nullable Dir dir, String file, Function<String, T> parser) {
    return Optional.ofNullable(dir == null ? null : dir.parse(file, parser));
  }

  private static Function<String, Integer> upTo(int most) {
    return text -> {
      int value = Text.index(text);
      checkArgument(value >= 0 && value <= most, "expected 0 to %s, not \"%s\"", most, text);
      return value;
    };
  }

  private static NetdevQos.Trust trust(String text) {
    checkArgument(text.matches("pcp|dscp"), "expected pcp or dscp, not \"%s\"", text);
    return text.equals("dscp") ? NetdevQos.Trust.DSCP : NetdevQos.Trust.PCP;
  }

  private static GidType mode(String text) {
    checkArgument(text.matches("IB/RoCE v1|RoCE v2"), "expected a RoCE version, not \"%s\"", text);
    return text.equals("RoCE v2") ? GidType.ROCE_V2 : GidType.ROCE_V1;
  }

  /** The file is empty while nothing is set. Its other lines are rules for single addresses. */
  private static OptionalInt globalClass(String text) {
    Matcher line = GLOBAL_CLASS.matcher(text);
    if (line.find()) {
      return OptionalInt.of(upTo(255).apply(line.group(1).strip()));
    }
    checkArgument(
        text.isEmpty() || text.contains("tclass="), "expected Global tclass=N, not \"%s\"", text);
    return OptionalInt.empty();
  }
}
