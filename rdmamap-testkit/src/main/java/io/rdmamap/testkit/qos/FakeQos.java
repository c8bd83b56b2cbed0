package io.rdmamap.testkit.qos;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.qos.QosSection;
import io.rdmamap.internal.qos.QosSource;
import io.rdmamap.qos.EtsClass;
import io.rdmamap.qos.NetdevQos;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakeNetdev;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.internal.PluginContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The quality of service of a {@link FakeHost}.
 *
 * <pre>{@code
 * FakeQos.on(fake).change("eth1", qos -> qos.pfcPriorities(Set.of(4)));
 * FakeQos.on(fake).cmTrafficClass(fake.port("mlx5_1", 1), 106);
 * }</pre>
 *
 * <p>At first the netdev of each physical function whose driver has DCB trusts DSCP, maps eight
 * DSCPs to each priority, and has PFC on priority 3 alone. The preset {@code ROCE_SERVER} also has
 * rdma_cm's class at 106, which leads there. These are settings only: to move a lane's counters,
 * use {@code FakeLanes}. It is thread-safe.
 */
public final class FakeQos {
  private static final Set<String> DRIVERS_WITH_DCB = Set.of("mlx5_core", "bnxt_en", "ice");
  private static final int PRIORITIES = 8;
  private static final int LOSSLESS_PRIORITY = 3;
  private static final int LOSSLESS_CLASS = 106;

  static {
    PluginContext.register(FakeQos.class, FakeQos::install);
  }

  private final PluginContext context;
  private final FakeHost fake;
  private final Map<String, Supplier<NetdevQos>> changed = new HashMap<>();
  private QosSource initial;

  private FakeQos(PluginContext context) {
    this.context = context;
    this.fake = context.get(FakeHost.class);
    this.initial = context.isReplay() ? QosSection.read(List.of()) : this::usual;
  }

  /** The settings of this host; the same object each time. */
  public static FakeQos on(FakeHost fake) {
    return PluginContext.of(fake.host()).get(FakeQos.class);
  }

  /** Changes what a netdev's driver answers. For ECN, which is in files, see {@link #ecn}. */
  public FakeQos change(String netdev, Consumer<NetdevQos.Builder> change) {
    synchronized (context.lock()) {
      NetdevQos.Builder qos = query(netdev).toBuilder();
      change.accept(qos);
      return set(qos.build());
    }
  }

  /** Replaces all that a netdev's driver answers, and ends any failure. */
  public FakeQos set(NetdevQos answer) {
    return answer(answer.netdev(), () -> answer);
  }

  /** Makes every query about a netdev fail. */
  public FakeQos fail(String netdev, Problem.Kind kind) {
    return answer(
        netdev,
        () -> {
          throw new RdmaException(kind, "a simulated failure", null);
        });
  }

  /** Writes MLNX_OFED's files, with ECN on for exactly these priorities, in both its roles. */
  public FakeQos ecn(String netdev, int... priorities) {
    String folder = "/sys/class/net/" + fake.netdev(netdev).name() + "/ecn/";
    for (int priority = 0; priority < PRIORITIES; priority++) {
      String flag = Ints.contains(priorities, priority) ? "1\n" : "0\n";
      fake.file(folder + "roce_np/enable/" + priority, flag);
      fake.file(folder + "roce_rp/enable/" + priority, flag);
    }
    fake.file(folder + "roce_np/cnp_dscp", "48\n").file(folder + "roce_np/cnp_802p_prio", "6\n");
    return this;
  }

  /** Writes MLNX_OFED's file that forces a class on all of a port's traffic. */
  public FakeQos forceTrafficClass(FakePort port, int trafficClass) {
    fake.file(
        "/sys/class/infiniband/" + port.device().name() + "/tc/" + port.number() + "/traffic_class",
        "Global tclass=" + trafficClass + "\n");
    return this;
  }

  /** Makes rdma_cm's folder for a port, with this default class and RoCE v2. */
  public FakeQos cmTrafficClass(FakePort port, int trafficClass) {
    String folder =
        "/sys/kernel/config/rdma_cm/" + port.device().name() + "/ports/" + port.number();
    fake.file(folder + "/default_roce_tos", trafficClass + "\n");
    fake.file(folder + "/default_roce_mode", "RoCE v2\n");
    return this;
  }

  private FakeQos answer(String netdev, Supplier<NetdevQos> answer) {
    synchronized (context.lock()) {
      changed.put(fake.netdev(netdev).name(), answer);
      return this;
    }
  }

  private NetdevQos query(String netdev) {
    synchronized (context.lock()) {
      Supplier<NetdevQos> answer = changed.get(netdev);
      return answer != null ? answer.get() : context.unlogged(() -> initial.query(netdev));
    }
  }

  private NetdevQos usual(String name) {
    NetdevQos.Builder qos = NetdevQos.builder(name);
    FakeNetdev netdev;
    try {
      netdev = fake.netdev(name);
    } catch (IllegalArgumentException e) {
      throw new RdmaException(Problem.Kind.VANISHED, "there is no such netdev", e);
    }
    Path function = fake.root().resolve("sys/class/net").resolve(name).resolve("device");
    if (!DRIVERS_WITH_DCB.contains(netdev.driver().orElse(""))
        || Files.exists(function.resolve("physfn"))
        || Files.exists(function.resolve("sfnum"))) {
      return qos.whyNoDcb("its driver has no DCB").build();
    }
    List<EtsClass> classes = new ArrayList<>();
    for (int priority = 0; priority < PRIORITIES; priority++) {
      var own = ImmutableSortedSet.of(priority);
      classes.add(new EtsClass(priority, own, EtsClass.Algorithm.VENDOR, 0, OptionalLong.empty()));
    }
    return qos.managedByFirmware(false)
        .pfcPriorities(Set.of(LOSSLESS_PRIORITY))
        .pfcDelay(7)
        .globalPause(NetdevQos.GlobalPause.OFF)
        .trust(NetdevQos.Trust.DSCP)
        .dscpToPriority(Maps.toMap(ContiguousSet.closedOpen(0, 64), dscp -> dscp / 8))
        .etsClasses(classes)
        .build();
  }

  private static void install(PluginContext context) {
    var qos = new FakeQos(context);
    context.attach(FakeQos.class, qos);
    context.source(QosSource.class, qos::query);
    context.loadSection(QosSection.NAME, lines -> qos.initial = QosSection.read(lines));
    if (context.find(HostPreset.class).equals(Optional.of(HostPreset.ROCE_SERVER))) {
      for (String device : List.of("mlx5_0", "mlx5_1")) {
        qos.cmTrafficClass(qos.fake.port(device, 1), LOSSLESS_CLASS);
      }
    }
  }
}
