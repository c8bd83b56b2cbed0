package io.rdmamap.testkit.cable;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Fec;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.LinkHistory.Link;
import io.rdmamap.internal.cable.CableSection;
import io.rdmamap.internal.cable.CableSource;
import io.rdmamap.internal.cable.ModuleMemory;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.internal.PluginContext;
import io.rdmamap.testkit.internal.fs.Node;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The physical layer of a {@link FakeHost}.
 *
 * <pre>{@code
 * FakeCables.on(fake).cable("eth0").fade(3, 2.0).noise(3, 1e-4);
 * FakeCables.on(fake).pcieErrors("mlx5_0", 5).firmwareError("mlx5_0", true);
 * }</pre>
 *
 * <p>At first the Ethernet netdev of each physical adapter has a sound four-lane optic, and FEC
 * repairs 5 bits in 10 billion. A preset's adapters also have temperatures and PCIe error counts.
 * It is thread-safe.
 */
public final class FakeCables {
  private static final Set<String> DRIVERS_WITH_CABLES = Set.of("mlx5_core", "bnxt_en", "ice");
  private static final String ETHERNET = "1";

  static {
    PluginContext.register(FakeCables.class, FakeCables::install);
  }

  private final PluginContext context;
  private final FakeHost fake;
  private final Map<String, FakeCable> cables = new HashMap<>();
  private final Map<String, Cable.Reporter> firmware = new HashMap<>();
  private Duration uptime = Duration.ZERO;
  private CableSource captured = CableSection.read(List.of());

  private FakeCables(PluginContext context) {
    this.context = context;
    this.fake = context.get(FakeHost.class);
  }

  /** The physical layer of this host; the same object each time. */
  public static FakeCables on(FakeHost fake) {
    return PluginContext.of(fake.host()).get(FakeCables.class);
  }

  /**
   * Returns a netdev's cable. If it had none, or a captured one, it gets a sound optic.
   *
   * @throws IllegalArgumentException if there is no such netdev
   */
  public FakeCable cable(String netdev) {
    synchronized (context.lock()) {
      Node dir = netdevDir(fake.netdev(netdev).name());
      return cables.computeIfAbsent(
          netdev,
          unused -> {
            long gigabits = number(dir, "speed", 100_000) / 1000;
            return new FakeCable(context.lock(), number(dir, "ifindex", 0), gigabits, uptime);
          });
    }
  }

  /** Sets the temperature of a device's chip, whose limit is 105 degrees. */
  public FakeCables chipCelsius(String device, double degrees) {
    synchronized (context.lock()) {
      sensor(functionOf(device), 1, "asic", degrees, 105);
      return this;
    }
  }

  /** Sets how many correctable errors a device's PCI function has reported. */
  public FakeCables pcieErrors(String device, long correctable) {
    synchronized (context.lock()) {
      errorFiles(functionOf(device), correctable);
      return this;
    }
  }

  /** Raises an error in the health reporter {@code fw_fatal} of a device's adapter. */
  public FakeCables firmwareError(String device, boolean recovers) {
    synchronized (context.lock()) {
      Cable.Reporter was = fatalOf("pci/" + functionOf(device).name());
      firmware.put(
          was.handle(),
          new Cable.Reporter(
              was.handle(),
              was.name(),
              recovers,
              was.errors() + 1,
              was.recoveries() + (recovers ? 1 : 0)));
      return this;
    }
  }

  private void wear(String netdev) {
    synchronized (context.lock()) {
      Node dir = netdevDir(netdev);
      if (isAdapter(dir.at("device")) && dir.text("type").equals(ETHERNET)) {
        cable(netdev).dim(3, 8.5).noise(3, 1e-4);
      }
    }
  }

  private Cable.Reporter fatalOf(String handle) {
    return firmware.getOrDefault(handle, new Cable.Reporter(handle, "fw_fatal", true, 0, 0));
  }

  private Node netdevDir(String name) {
    return context.files().at("sys/class/net").at(name);
  }

  private Node functionOf(String device) {
    Node link =
        context.files().at("sys/class/infiniband").at(fake.device(device).name()).at("device");
    checkArgument(link.exists(), "%s has no adapter", device);
    return link.real();
  }

  private static int number(Node dir, String file, int otherwise) {
    return dir.at(file)
        .text()
        .map(String::strip)
        .map(Ints::tryParse)
        .filter(value -> value > 0)
        .orElse(otherwise);
  }

  private static boolean isAdapter(Node function) {
    Node driver = function.at("driver");
    return driver.exists()
        && DRIVERS_WITH_CABLES.contains(driver.real().name())
        && !function.at("physfn").exists()
        && !function.at("sfnum").exists();
  }

  private static void sensor(Node function, int number, String label, double celsius, int limit) {
    function
        .dir("hwmon/hwmon0")
        .put("temp" + number + "_label", label)
        .put("temp" + number + "_input", Math.round(celsius * 1000))
        .put("temp" + number + "_crit", limit * 1000);
  }

  private static void errorFiles(Node function, long correctable) {
    function
        .put(
            "aer_dev_correctable",
            "RxErr 0\nBadTLP " + correctable + "\nTOTAL_ERR_COR " + correctable)
        .put("aer_dev_nonfatal", "CmpltTO 0\nTOTAL_ERR_NONFATAL 0")
        .put("aer_dev_fatal", "DLP 0\nTOTAL_ERR_FATAL 0");
  }

  /** A bond's device stands on one function, and its other members on their own. */
  private void furnish() {
    Set<String> done = new HashSet<>();
    for (String kind : List.of("infiniband", "net")) {
      Node folder = context.files().at("sys/class").at(kind);
      for (Node dir : folder.exists() ? folder.children() : List.<Node>of()) {
        Node function = dir.at("device");
        if (isAdapter(function) && done.add(function.real().name())) {
          furnish(
              function.real(),
              done.size(),
              dir.at("ports/1/link_layer").text().orElse("").contains("InfiniBand"));
        }
      }
    }
  }

  private static void furnish(Node function, int number, boolean infiniband) {
    sensor(function, 1, "asic", 58 + number * 3 % 7, 105);
    if (infiniband) {
      sensor(function, 2, "Module0", 51 + number * 2 % 5, 80);
    }
    for (Node at = function; PciAddress.tryParse(at.name()).isPresent(); at = at.parent()) {
      errorFiles(at, 0);
    }
  }

  private static void install(PluginContext context) {
    var layer = new FakeCables(context);
    context.attach(FakeCables.class, layer);
    context.attach(PluginContext.CableWear.class, layer::wear);
    context.source(CableSource.class, layer.new Drivers());
    context.loadSection(CableSection.NAME, lines -> layer.captured = CableSection.read(lines));
    context.onAdvance(
        step -> {
          layer.uptime = layer.uptime.plus(step);
          layer.cables.values().forEach(cable -> cable.advance(step));
        });
    if (context.find(HostPreset.class).isPresent()) {
      layer.furnish();
    }
  }

  /** Answers as the drivers would. */
  private final class Drivers implements CableSource {
    @Override
    public Link link(String netdev) {
      return ask(netdev, FakeCable::link, captured::link);
    }

    @Override
    public Fec fec(String netdev) {
      return ask(netdev, FakeCable::fec, captured::fec);
    }

    @Override
    public ModuleMemory module(String netdev) {
      return ask(netdev, FakeCable::read, captured::module);
    }

    private <T> T ask(String netdev, Function<FakeCable, T> own, Function<String, T> replayed) {
      synchronized (context.lock()) {
        if (cables.containsKey(netdev)) {
          return own.apply(cables.get(netdev));
        } else if (context.isReplay()) {
          return replayed.apply(netdev);
        } else if (!isAdapter(netdevDir(netdev).at("device"))) {
          throw new RdmaException(Problem.Kind.UNSUPPORTED, "the driver does not report it", null);
        }
        return own.apply(cable(netdev));
      }
    }

    @Override
    public List<Cable.Reporter> reporters(String handle) {
      synchronized (context.lock()) {
        if (context.isReplay() && !firmware.containsKey(handle)) {
          return captured.reporters(handle);
        }
        Node function = context.files().at("sys/bus").at(handle.replace("/", "/devices/"));
        return isAdapter(function) || firmware.containsKey(handle)
            ? List.of(new Cable.Reporter(handle, "fw", true, 0, 0), fatalOf(handle))
            : List.of();
      }
    }
  }
}
