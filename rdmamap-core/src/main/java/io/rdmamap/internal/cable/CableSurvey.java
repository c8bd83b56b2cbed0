package io.rdmamap.internal.cable;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import io.rdmamap.RdmaHost;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Cable.State;
import io.rdmamap.cable.Cables;
import io.rdmamap.cable.Fec;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.call.DriverCall;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** One reading of a host's cables, from its files and a source. */
public final class CableSurvey {
  private static final Set<Problem.Aspect> HIDE_A_CABLE =
      Set.of(
          Problem.Aspect.DEVICE,
          Problem.Aspect.PORTS,
          Problem.Aspect.LINK_LAYER,
          Problem.Aspect.NETDEVS);
  private static final int IFF_UP = 1;
  private static final String NO_ADAPTER = "there is no adapter behind it";

  private final RdmaHost host;
  private final Sysfs sysfs;
  private final AdapterFiles files = new AdapterFiles();
  private final List<Draft> drafts = new ArrayList<>();
  private final Map<String, Long> nanos = new LinkedHashMap<>();
  private final Set<Problem> problems = new LinkedHashSet<>();

  private CableSurvey(RdmaHost host, Inventory inventory, CableSource source) {
    this.host = host;
    this.sysfs = Sysfs.at(host.root());
    inventory.problems().stream()
        .filter(problem -> problem.device().map(host.filter()::includesDevice).orElse(true))
        .filter(problem -> HIDE_A_CABLE.contains(problem.aspect()))
        .forEach(problems::add);
    try (CableSource open = source.open()) {
      Socket.find(host, inventory, sysfs).forEach(socket -> drafts.add(new Draft(socket, open)));
    }
  }

  /** Reads the ports of an inventory that the host's filter keeps. */
  public static Cables read(
      RdmaHost host, Inventory inventory, CableSource source, KeptModules modules) {
    Supervisor supervisor = host.source(Supervisor.class).orElse(Supervisor.NONE);
    CableSurvey survey =
        supervisor.lookUp("cables", () -> new CableSurvey(host, inventory, source));
    // Modules come last and each has a time limit of its own, since they are by far the slowest.
    Map<String, Object> stamps = new LinkedHashMap<>();
    for (Draft draft : survey.drafts) {
      if (draft.socket.adapter() != null) {
        draft.socket.netdev().ifPresent(netdev -> stamps.put(netdev, draft.stamp()));
      }
    }
    Function<String, ModuleMemory> memory = modules.read(stamps, source, supervisor, host.ticker());
    ImmutableList<Cable> cables =
        survey.drafts.stream().map(draft -> draft.finish(memory)).collect(toImmutableList());
    return new Cables(
        cables, ImmutableList.copyOf(survey.problems), ImmutableMap.copyOf(survey.nanos), "");
  }

  /** Asks a driver, which may hang. All questions to one place are taken to hang together. */
  static <T> T call(String place, Supplier<T> question) {
    try {
      return DriverCall.make(place, question::get);
    } catch (IOException e) {
      throw new RdmaException(Failures.kindOf(e), Failures.describe(e), e);
    }
  }

  /** All of a cable but its module. */
  private final class Draft {
    final Socket socket;
    final Map<String, String> absent = new LinkedHashMap<>();
    final OptionalLong carrierChanges;
    final OptionalLong bitsPerSecond;
    final Optional<CableSource.Link> link;
    final State state;
    final Optional<Fec> fec;
    final ImmutableList<Cable.Sensor> temperatures;
    final ImmutableList<Cable.PcieErrors> pcieErrors;
    final ImmutableList<Cable.Reporter> reporters;

    Draft(Socket socket, CableSource source) {
      this.socket = socket;
      fec = ofNetdev("fec", name -> call("ethtool:" + name, () -> source.fec(name)));
      fec.ifPresent(read -> nanos.put(socket.netdev().orElseThrow(), host.ticker().read()));
      link = ofNetdev("downReason", name -> call("ethtool:" + name, () -> source.link(name)));
      carrierChanges = number("carrier_changes");
      state = state();
      bitsPerSecond = state == State.UP ? speed() : OptionalLong.empty();
      if (state != State.DOWN) {
        absent.remove("downReason");
      } else if (link.isPresent() && link.get().downReason().isEmpty()) {
        absent.put("downReason", "the driver gives no reason");
      }
      temperatures = ofAdapter("temperatures", AdapterFiles::sensors, "no hwmon sensor is shown");
      pcieErrors = ofAdapter("pcieErrors", files::errorsFrom, "no AER counts are shown");
      reporters =
          ofAdapter(
              "reporters",
              dir ->
                  socket
                      .handle()
                      .flatMap(
                          at ->
                              ask(
                                  "reporters",
                                  "devlink:" + at,
                                  () -> call("devlink:" + at, () -> source.reporters(at))))
                      .map(ImmutableList::copyOf)
                      .orElse(ImmutableList.of()),
              "the driver has no health reporter");
    }

    /** Differs once the module may have been changed. */
    Object stamp() {
      return List.of(host.root(), number("ifindex"), carrierChanges, state);
    }

    private State state() {
      PhysicalState physical = socket.port().physicalState();
      Dir dir = socket.netdevDir();
      if (dir == null) {
        if (socket.port().isActive() || physical.equals(PhysicalState.LINK_UP)) {
          return State.UP;
        } else if (!socket.port().state().equals(PortState.DOWN)) {
          return State.UNKNOWN;
        }
        // RoCE ports say Disabled for any link that is down.
        return physical.equals(PhysicalState.DISABLED) && !isEthernet()
            ? State.DISABLED
            : State.DOWN;
      }
      String flags = requireNonNullElse(dir.probeText("flags"), "");
      Long bits = Longs.tryParse(flags.replace("0x", ""), 16);
      if (bits != null && (bits & IFF_UP) == 0) {
        return State.DISABLED;
      }
      OptionalLong carrier = number("carrier");
      return link.flatMap(CableSource.Link::up)
          .or(() -> carrier.stream().mapToObj(value -> value != 0).findAny())
          .map(up -> up ? State.UP : State.DOWN)
          .orElse(State.UNKNOWN);
    }

    private OptionalLong speed() {
      return socket.netdev().isPresent()
          ? number("speed").stream()
              .filter(megabits -> megabits > 0 && megabits < Integer.MAX_VALUE)
              .map(megabits -> megabits * 1_000_000)
              .findAny()
          : socket.port().rate().stream().mapToLong(LinkRate::bitsPerSecond).findAny();
    }

    private OptionalLong number(String file) {
      Dir dir = socket.netdevDir();
      Long value = Longs.tryParse(dir == null ? "" : requireNonNullElse(dir.probeText(file), ""));
      return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }

    private boolean isEthernet() {
      return socket.port().linkLayer().equals(LinkLayer.ETHERNET);
    }

    private <T> Optional<T> ofNetdev(String part, Function<String, T> question) {
      if (socket.netdev().isEmpty()) {
        absent.put(
            part,
            isEthernet()
                ? "the port's netdev cannot be seen from here"
                : socket.port().linkLayer().equals(LinkLayer.INFINIBAND)
                    ? "the kernel does not offer this in InfiniBand mode"
                    : "the kernel offers this only for Ethernet");
      }
      return socket
          .netdev()
          .flatMap(name -> ask(part, part + ":" + name, () -> question.apply(name)));
    }

    private <T> ImmutableList<T> ofAdapter(
        String part, Function<Dir, ImmutableList<T>> reader, String whyNone) {
      Dir adapter = socket.adapter();
      sysfs.problems().clear();
      ImmutableList<T> found = adapter == null ? ImmutableList.of() : reader.apply(adapter);
      sysfs.problems().forEach(this::report);
      if (found.isEmpty()) {
        String usual = adapter == null ? NO_ADAPTER : whyNone;
        absent.putIfAbsent(
            part, sysfs.problems().stream().findFirst().map(Problem::toString).orElse(usual));
      }
      return found;
    }

    private <T> Optional<T> ask(String part, String place, Supplier<T> question) {
      try {
        return Optional.of(question.get());
      } catch (RdmaException e) {
        String why = String.valueOf(e.getMessage());
        absent.put(part, why);
        // A driver cannot tell an empty cage from a module that does not answer.
        boolean emptyCage =
            part.equals("module") && state != State.UP && e.kind() != Problem.Kind.TIMED_OUT;
        if (e.kind() != Problem.Kind.UNSUPPORTED && e.kind() != Problem.Kind.DENIED && !emptyCage) {
          report(Problem.of(e.kind(), place, why));
        }
        return Optional.empty();
      }
    }

    private void report(Problem problem) {
      problems.add(problem.withAspect(Problem.Aspect.CABLES).withPort(socket.port().id()));
    }

    Cable finish(Function<String, ModuleMemory> memory) {
      Optional<Transceiver> module = Optional.empty();
      if (socket.netdev().isPresent() && socket.adapter() == null) {
        absent.put("module", NO_ADAPTER);
      } else {
        module = ofNetdev("module", memory.andThen(ModuleDecoder::decode));
      }
      return new Cable(
          socket.port().id(),
          socket.netdev(),
          state,
          link.flatMap(CableSource.Link::downReason).filter(reason -> state == State.DOWN),
          bitsPerSecond,
          carrierChanges,
          link.map(CableSource.Link::losses).orElse(OptionalLong.empty()),
          fec,
          module,
          temperatures,
          pcieErrors,
          reporters,
          ImmutableMap.copyOf(absent));
    }
  }
}
