package io.rdmamap.internal.qos;

import io.rdmamap.device.Bond;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.Problem;
import io.rdmamap.device.Problem.Aspect;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.device.DeviceReader;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.device.GidReader;
import io.rdmamap.internal.device.NetdevMapper;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.qos.HostQos;
import io.rdmamap.qos.NetdevQos;
import io.rdmamap.qos.PortQos;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One reading of a host's quality of service, from its files and a source. */
public final class QosSurvey {
  private static final Set<Aspect> HIDE_A_PORT_OR_NETDEV =
      Set.of(Aspect.DEVICE, Aspect.PORTS, Aspect.LINK_LAYER, Aspect.NETDEVS);

  private final Sysfs sysfs;
  private final QosSource source;
  private final Sysfs mapped;
  private final NetdevMapper mapper;
  private final Map<String, NetdevQos> netdevs = new HashMap<>();
  private final List<PortQos> ports = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();

  private QosSurvey(Path root, QosSource source) {
    this.sysfs = Sysfs.at(root);
    this.source = source;
    this.mapped = Sysfs.at(root);
    this.mapper = new NetdevMapper(new Devices(mapped, DeviceFilter.all()));
  }

  /** Reads the Ethernet ports of an inventory that the filter keeps. */
  public static HostQos ofPorts(
      Path root, DeviceFilter filter, Inventory inventory, QosSource source) {
    var survey = new QosSurvey(root, source);
    inventory.problems().stream()
        .filter(problem -> problem.device().map(filter::includesDevice).orElse(true))
        .filter(problem -> HIDE_A_PORT_OR_NETDEV.contains(problem.aspect()))
        .forEach(survey.problems::add);
    for (RdmaDevice device : inventory.devices()) {
      for (RdmaPort port : device.ports()) {
        if (port.linkLayer().equals(LinkLayer.ETHERNET)
            && !port.role().isView()
            && filter.includesPort(port.id())) {
          survey.readPort(inventory, device, port);
        }
      }
    }
    return survey.result();
  }

  /** Returns the netdevs that {@link #ofPorts} asks about, without reading whole GID tables. */
  public static Set<String> netdevs(Path root, DeviceFilter filter) {
    Devices devices = new Devices(Sysfs.at(root), filter, GidReader.Depth.UNTIL_USABLE);
    QosSource silent = netdev -> NetdevQos.builder(netdev).build();
    return ofPorts(root, filter, DeviceReader.read(devices, devices.all()), silent)
        .netdevs()
        .keySet();
  }

  /** Reads exactly these netdevs. */
  public static HostQos ofNetdevs(Path root, Iterable<String> names, QosSource source) {
    var survey = new QosSurvey(root, source);
    names.forEach(survey::readNetdev);
    return survey.result();
  }

  private void readPort(Inventory inventory, RdmaDevice device, RdmaPort port) {
    List<String> physical = mapper.physicalNetdevsOf(port.id());
    physical.forEach(this::readNetdev);
    if (!device.nodeType().equals(NodeType.RNIC)) { // iWARP runs on TCP, and needs no PFC
      boolean tagged =
          isTagged(device, port, physical)
              || inventory.lacks(port.id(), Aspect.GIDS)
              || inventory.lacks(port.id(), Aspect.NETDEVS);
      ports.add(QosFiles.port(sysfs, port.id(), physical, tagged));
    }
  }

  /** Any netdev above the port's own may be a VLAN. Under DCB, irdma adds a tag by itself. */
  private static boolean isTagged(RdmaDevice device, RdmaPort port, List<String> physical) {
    Optional<String> bond = port.bond().map(Bond::netdev);
    return device.driver().filter(name -> name.matches("irdma|ice|i40e|idpf")).isPresent()
        || port.netdevs().stream()
            .anyMatch(name -> !physical.contains(name) && !bond.equals(Optional.of(name)));
  }

  private void readNetdev(String name) {
    if (!netdevs.containsKey(name)) {
      Dir net = sysfs.dir("class/net");
      netdevs.put(name, QosFiles.addTo(query(name), net == null ? null : net.child(name)));
    }
  }

  private NetdevQos query(String name) {
    try {
      return source.query(name);
    } catch (RdmaException e) {
      String why = String.valueOf(e.getMessage());
      problems.add(
          Problem.of(e.kind(), "dcb:" + name, why).withAspect(Aspect.SETTINGS).withItem(name));
      return NetdevQos.builder(name).whyNoDcb(why).build();
    }
  }

  private HostQos result() {
    // What else the mapper could not read is among the inventory's problems already.
    mapped.problems().stream()
        .filter(problem -> problem.kind() == Problem.Kind.TIMED_OUT && !problems.contains(problem))
        .forEach(problems::add);
    for (Problem file : sysfs.problems()) {
      problems.add(
          Problem.of(file.kind(), file.path(), file.message()).withAspect(Aspect.SETTINGS));
    }
    return HostQos.of(netdevs.values(), ports, problems);
  }
}
