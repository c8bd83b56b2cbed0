package io.rdmamap.fleet;

import static java.util.Comparator.naturalOrder;

import com.google.common.base.Ascii;
import com.google.common.base.CaseFormat;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import io.rdmamap.Answer;
import io.rdmamap.device.Bond;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.Problem.Aspect;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.placement.PciDistance;
import io.rdmamap.qos.HostQos;
import io.rdmamap.qos.PortQos;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps, of all that was read of a host, what equal hosts have in common. */
final class Profiler {
  /** Without these, a device may be missed, or a VF be taken for a card. */
  private static final Set<Aspect> DECIDE_THE_LIST =
      EnumSet.of(Aspect.DEVICE, Aspect.PORTS, Aspect.PCI);

  private static final Comparator<PciLink> WEAKEST =
      Comparator.comparingDouble(link -> link.gigatransfersPerSecond() * link.width());

  private final Map<Property, String> values = new LinkedHashMap<>();

  private Profiler() {}

  static HostProfile profile(
      Inventory inventory, @Nullable Answer<? extends List<PciFunction>> gpus, Uplinks uplinks) {
    Set<Part.Type> listed = EnumSet.noneOf(Part.Type.class);
    if (inventory.problems().stream().map(Problem::aspect).noneMatch(DECIDE_THE_LIST::contains)) {
      listed.add(Part.Type.DEVICE);
    }
    List<Part> parts = new ArrayList<>();
    List<PciFunction> allGpus = List.of();
    if (gpus != null) {
      gpus.value().forEach(gpu -> parts.add(new Profiler().gpu(gpu, uplinks)));
      if (gpus.isComplete() && !(gpus.value().isEmpty() && lostItsBus(inventory))) {
        listed.add(Part.Type.GPU);
        allGpus = gpus.value();
      }
    }
    ImmutableListMultimap<String, Problem> problems =
        Multimaps.index(inventory.problems(), problem -> problem.device().orElse(""));
    for (RdmaDevice device : inventory.devices()) {
      if (isOwnHardware(device)) {
        boolean sound = !problems.containsKey(device.name()) && !problems.containsKey("");
        parts.add(new Profiler().device(device, allGpus, uplinks, sound));
      }
    }
    boolean gpusRead = gpus == null || gpus.isComplete();
    return HostProfile.of(
        parts, listed, inventory.isComplete() && gpusRead && uplinks.isComplete());
  }

  /** A copy of the class folder alone has no PCI tree, so it cannot show that there is no GPU. */
  private static boolean lostItsBus(Inventory inventory) {
    return !inventory.devices().isEmpty()
        && inventory.devices().stream()
            .allMatch(device -> device.pciFunction().flatMap(PciFunction::hostBridge).isEmpty());
  }

  /** VFs leave the host's list as pods take them, so a PF gives their number instead. */
  private static boolean isOwnHardware(RdmaDevice device) {
    return device.pciFunction().flatMap(PciFunction::physicalFunction).isEmpty()
        && (device.ports().isEmpty()
            || device.ports().stream()
                .map(RdmaPort::role)
                .anyMatch(role -> !role.isView() && role != PortRole.VIRTUAL_FUNCTION));
  }

  private Part gpu(PciFunction gpu, Uplinks uplinks) {
    put("model", model(gpu));
    // An idle GPU lowers its link's speed, but not its width.
    put("pcieWidth", gpu.currentLink().map(link -> "x" + link.width()));
    Optional<Integer> lanes = uplinks.above(gpu).stream().map(PciLink::width).min(naturalOrder());
    put("pcieUplink", lanes.map(width -> "x" + width));
    put("numaNode", boxed(gpu.numaNode()));
    String address = gpu.address().toString();
    return new Part(Part.Type.GPU, address, address, ImmutableMap.copyOf(values));
  }

  /** A value that is worked out from several files is known only if the device is {@code sound}. */
  private Part device(RdmaDevice device, List<PciFunction> gpus, Uplinks uplinks, boolean sound) {
    Optional<PciFunction> pci = device.pciFunction();
    put("model", pci.flatMap(Profiler::model));
    put("boardId", device.boardId());
    put("driver", device.driver());
    put("firmwareVersion", device.firmwareVersion());
    put("pcieLink", pci.flatMap(PciFunction::currentLink).map(PciLink::toString));
    put("pcieUplink", pci.flatMap(card -> uplinks.above(card).stream().min(WEAKEST)));
    put("numaNode", boxed(device.numaNode()));
    if (sound && pci.flatMap(PciFunction::hostBridge).isPresent()) {
      Stream<PciDistance> away = gpus.stream().map(gpu -> PciDistance.between(gpu, pci.get()));
      put("nearestGpu", away.min(naturalOrder()));
      put("virtualFunctions", Optional.of(pci.get().virtualFunctions().size()));
    }
    List<RdmaPort> ports = device.ports().stream().filter(port -> !port.role().isView()).toList();
    put(Property.PORTS, Optional.of(ports.size()).filter(count -> sound && count > 0));
    ports.forEach(port -> port(port, sound));
    String slot = device.pciAddress().map(PciAddress::toString).orElse("");
    return new Part(Part.Type.DEVICE, device.name(), slot, ImmutableMap.copyOf(values));
  }

  private void port(RdmaPort port, boolean sound) {
    int n = port.number();
    put(Property.of(n, "role"), Optional.of(port.role()).filter(role -> sound));
    put(Property.of(n, "linkLayer"), unless(port.linkLayer(), LinkLayer.UNKNOWN));
    put(Property.of(n, "state"), unless(port.state(), PortState.UNKNOWN));
    // A port with no link reports a made-up rate.
    put(Property.of(n, "rate"), port.rate().filter(rate -> port.isActive()));
    put(Property.of(n, "mtu"), boxed(port.derivedMtu()));
    put(Property.of(n, "bondMode"), port.bond().flatMap(Bond::mode));
    put(Property.of(n, "bondMembersUp"), port.bond().flatMap(Profiler::membersUp));
  }

  private static Optional<Integer> membersUp(Bond bond) {
    List<Bond.MemberState> states = bond.members().stream().map(Bond.Member::state).toList();
    return states.isEmpty() || states.contains(Bond.MemberState.UNKNOWN)
        ? Optional.empty()
        : Optional.of(states.size() - Collections.frequency(states, Bond.MemberState.DOWN));
  }

  /** Returns a device with the settings of its ports, and of the netdevs beneath them. */
  static Part withQos(Part device, HostQos qos, List<PortQos> ports) {
    Profiler profiler = new Profiler();
    profiler.values.putAll(device.values());
    for (PortQos port : ports) {
      Multimap<String, String> settings = LinkedHashMultimap.create();
      port.settings().forEach(settings::put);
      port.netdevs().stream()
          .filter(qos.netdevs()::containsKey)
          .map(qos.netdevs()::get)
          .forEach(netdev -> netdev.settings().forEach(settings::put));
      for (String words : settings.keySet()) {
        String snake = Ascii.toLowerCase(words).replace(' ', '_');
        String name = Property.QOS + CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, snake);
        String value = String.join(" and ", settings.get(words));
        profiler.put(Property.of(port.portId().number(), name), Optional.of(value));
      }
    }
    return device.with(profiler.values);
  }

  private void put(String name, Optional<?> value) {
    put(Property.of(name), value);
  }

  private void put(Property property, Optional<?> value) {
    // Spaces are evened out as they are in a profile's text.
    value
        .map(known -> CharMatcher.whitespace().trimAndCollapseFrom(known.toString(), ' '))
        .filter(text -> !text.isEmpty())
        .ifPresent(text -> values.put(property, text));
  }

  private static Optional<String> model(PciFunction pci) {
    return boxed(pci.vendorId())
        .flatMap(vendor -> boxed(pci.deviceId()).map(id -> "%04x:%04x".formatted(vendor, id)));
  }

  private static <T> Optional<T> unless(T value, T unknown) {
    return Optional.of(value).filter(known -> !known.equals(unknown));
  }

  private static Optional<Integer> boxed(OptionalInt number) {
    return number.stream().boxed().findAny();
  }
}
