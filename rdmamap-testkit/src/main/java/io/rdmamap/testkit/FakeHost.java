package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkNotNull;
import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PciAddress;
import io.rdmamap.internal.capture.CaptureFile;
import io.rdmamap.internal.capture.CaptureReader;
import io.rdmamap.internal.name.NaturalOrder;
import io.rdmamap.settings.ProcessLimits;
import io.rdmamap.testkit.internal.fs.DiskCopy;
import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.sysfs.Identity;
import io.rdmamap.testkit.internal.sysfs.Names;
import io.rdmamap.testkit.internal.sysfs.NetLayout.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A simulated RDMA host: an in-memory {@code /sys} and {@code /dev} laid out as the kernel does it,
 * which the library reads through its real code.
 *
 * <pre>{@code
 * try (var fake = FakeHost.builder().mlx5("mlx5_0").rxe("rxe0", "eth0").build()) {
 *   fake.port("mlx5_0", 1).linkDown();
 *   fake.host().devices();
 * }
 * }</pre>
 *
 * <p>A host and its handles are thread-safe, start no thread, and touch no disk unless asked to.
 * Paths are given as the simulated host names them, and may pass through links, as {@code
 * /sys/class/infiniband/mlx5_0/fw_ver} does.
 */
public final class FakeHost implements AutoCloseable {
  private final Machine machine;
  private volatile @Nullable RdmaHost host;

  FakeHost(Machine machine) {
    this.machine = machine;
  }

  /** Starts from a host with no RDMA. */
  public static Builder builder() {
    return new Builder();
  }

  public static FakeHost of(HostPreset preset) {
    return builder().preset(preset).build();
  }

  /** Replays a capture; see {@link Builder#capture(Path)}. */
  public static FakeHost load(Path capture) {
    return builder().capture(capture).build();
  }

  /** This host for the library, with its clock and every source that is not a file. */
  public RdmaHost host() {
    RdmaHost built = host;
    checkState(built != null, "this FakeHost is still being built");
    return built;
  }

  void finish(RdmaHost built) {
    host = built;
  }

  /** The folder that holds {@code sys} and {@code dev}. {@link Files} works on it, writing too. */
  public Path root() {
    return machine.tree.readersRoot();
  }

  /** The devices that are plugged in, in natural order. */
  public ImmutableList<FakeDevice> devices() {
    return machine.pluggedDevices();
  }

  /** Returns the device of this name; failing that, an unplugged one that had the name. */
  public FakeDevice device(String name) {
    return Stream.concat(devices().stream(), machine.devices.stream())
        .filter(device -> device.name().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("no device " + name + "; there is " + devices()));
  }

  public FakePort port(String device, int number) {
    return device(device).port(number);
  }

  /**
   * Gives one rail a fault, and returns its port. It is the first usable rail that has had no fault
   * yet or, if there is none, the first usable one.
   *
   * @throws IllegalArgumentException if no rail is usable
   */
  public FakePort inject(HostFault fault) {
    return inject(fault, Duration.ZERO);
  }

  /** As {@link #inject(HostFault)}, but the fault comes once the clock has advanced this far. */
  public FakePort inject(HostFault fault, Duration after) {
    FakePort rail =
        machine.tree.unlogged(() -> host().rails().usable()).stream()
            .map(id -> port(id.device(), id.number()))
            .min(Comparator.comparing(port -> machine.get(() -> machine.faulted.contains(port))))
            .orElseThrow(
                () ->
                    new IllegalArgumentException("no usable rail is left for the fault " + fault));
    machine.run(() -> machine.faulted.add(rail));
    if (after.isZero()) {
      inject(fault, rail);
    } else {
      var unused =
          scheduler().schedule(() -> inject(fault, rail), after.toNanos(), TimeUnit.NANOSECONDS);
    }
    return rail;
  }

  /** Gives a port of your choice a fault. */
  public FakeHost inject(HostFault fault, FakePort port) {
    return change(
        () -> {
          fault.strike(this, port, machine.tree.unlogged(() -> host().devices()));
          machine.faulted.add(port);
        });
  }

  /**
   * Takes a GPU off the PCI bus, as when it has failed and been removed. Its slot and switch stay.
   *
   * @throws IllegalArgumentException if no GPU is plugged in at this address
   */
  public FakeHost unplugGpu(PciAddress address) {
    return change(() -> machine.gpuSlots.unplug(address));
  }

  /** Brings a GPU back at its old address. One that is plugged in is unplugged first. */
  public FakeHost replugGpu(PciAddress address) {
    return change(() -> machine.gpuSlots.replug(address));
  }

  /** The network interfaces, in natural order. */
  public ImmutableList<FakeNetdev> netdevs() {
    return machine.get(
        () ->
            machine.classDir("net").children().stream()
                .filter(Node::isDirectory)
                .map(Node::name)
                .sorted(NaturalOrder.INSTANCE)
                .map(name -> new FakeNetdev(machine, name))
                .collect(toImmutableList()));
  }

  public FakeNetdev netdev(String name) {
    FakeNetdev netdev = new FakeNetdev(machine, Names.netdev(name));
    if (!netdev.dir().isDirectory()) {
      throw new IllegalArgumentException("no netdev " + name + "; there is " + netdevs());
    }
    return netdev;
  }

  /** Changes MTUs, subnets, PCI links and the limits of the host's process. */
  public FakeSettings settings() {
    return new FakeSettings(machine);
  }

  /** The host's clock, in nanoseconds. It stands still until told otherwise. */
  public Ticker ticker() {
    return machine.clock;
  }

  /**
   * Moves the clock on, and with it each port's {@linkplain FakePort#flow flow} and the tasks of
   * the {@link #scheduler()}.
   */
  public FakeHost advance(Duration time) {
    machine.scheduler.advance(time);
    return this;
  }

  /**
   * A scheduler on the host's clock, such as for a watcher. Its tasks run only inside {@link
   * #advance}, on that thread, each at its time; advancing by zero runs those that are due now.
   */
  public ScheduledExecutorService scheduler() {
    return machine.scheduler;
  }

  /**
   * Makes changes whose pushes are lost, and then reports that, as a full socket does. Otherwise a
   * watcher that was given {@code KernelPushes.of(host())} hears of each device that is renamed,
   * unplugged or replugged, and of each netdev's Ethernet link, addresses and MTU.
   */
  public FakeHost overflowPushes(Runnable changes) {
    machine.pushes.overflowDuring(changes);
    return this;
  }

  /**
   * Makes the clock keep up with another, such as {@link Ticker#systemTicker()}, for a program that
   * really sleeps. It catches up whenever it is read, in steps of at least 10 ms.
   */
  public FakeHost follow(Ticker ticker) {
    machine.clock.follow(checkNotNull(ticker));
    return this;
  }

  /** Adds or replaces a file, with any missing folders. No newline is added. */
  public FakeHost file(String path, String content) {
    return change(
        () -> {
          Node node = at(path);
          checkArgument(!node.isDirectory(), "%s is a directory", path);
          node.writeWithParents(content);
        });
  }

  /** Adds or replaces a symbolic link. Its target need not exist. */
  public FakeHost link(String path, String target) {
    return change(
        () -> {
          Node node = at(path);
          node.parent().create();
          node.delete();
          node.linkTo(target);
        });
  }

  /** Removes a file, a link, or a folder with all in it. Open files fail from then on. */
  public FakeHost remove(String path) {
    return change(() -> (at(path).isLink() ? at(path) : existing(path)).delete());
  }

  /**
   * Makes a file fail, or every file now in a folder, until {@link #heal}. The value beneath goes
   * on changing, and the fault follows the file through a rename or replug.
   */
  public FakeHost fail(String path, Fault fault) {
    return change(() -> existing(path).real().fail(fault.failure));
  }

  /** Ends the faults of a file, or of a folder and all in it. */
  public FakeHost heal(String path) {
    return change(() -> existing(path).real().fail(null));
  }

  /**
   * Makes reads of a file block, or of every file now in a folder, until {@link #release}, its
   * removal or {@link #close}. As in the kernel, an interrupt does not free the reader. {@link
   * FakeDevice#hang} blocks just the files that ask the firmware.
   */
  public FakeHost hang(String path) {
    return change(() -> existing(path).real().setHung(true));
  }

  /**
   * Lets the reads of a file, or of a folder and all in it, go on. They get the latest value. It
   * returns once the threads that were blocked have finished their work.
   */
  public FakeHost release(String path) {
    return change(() -> existing(path).real().setHung(false));
  }

  /** The path of each read that is blocked now: one for each thread that a hang holds. */
  public ImmutableList<String> stuckReads() {
    return machine.tree.stuckReads();
  }

  /** The log of what has been opened, read and listed. */
  public AccessLog log() {
    return machine.log;
  }

  /** The paths of the files and directory streams that are open now. */
  public ImmutableList<String> openHandles() {
    return machine.tree.openHandles();
  }

  /**
   * Throws an {@link AssertionError} that names the open handles, if there are any. A thread that
   * is in the middle of a read first gets to finish it.
   */
  public void assertNoOpenHandles() {
    if (openHandles().isEmpty()) {
      return;
    }
    machine.tree.awaitRest(machine.tree.openers());
    ImmutableList<String> open = openHandles();
    if (!open.isEmpty()) {
      throw new AssertionError(
          open.size() + " handle(s) left open: " + open.subList(0, Math.min(open.size(), 10)));
    }
  }

  /**
   * Copies the host's files, as they are now, into a folder that is empty or new, and returns it. A
   * plain file cannot fail to read, so one that would is written empty.
   */
  public Path exportTo(Path folder) {
    machine.run(() -> new DiskCopy(folder).update(machine.root));
    return folder;
  }

  /**
   * As {@link #exportTo}, and then writes each change through before the call that makes it
   * returns, so that another process can watch this host. A change costs a pass over all the files,
   * and a renamed device gets a new folder, so a watcher there sees it removed and added.
   */
  public Path mirrorTo(Path folder) {
    machine.mirror(new DiskCopy(folder));
    return folder;
  }

  /** Frees the host. It does not complain of open handles; see {@link #assertNoOpenHandles()}. */
  @Override
  public void close() {
    machine.tree.close();
  }

  @Override
  public String toString() {
    return "FakeHost" + devices();
  }

  private FakeHost change(Runnable change) {
    machine.run(change);
    return this;
  }

  private Node at(String path) {
    return machine.root.at(Names.path(path));
  }

  private Node existing(String path) {
    Node node = at(path);
    checkArgument(node.exists(), "the host has no %s", path);
    return node;
  }

  /**
   * Describes a host. Whatever is not set gets the same value on every run. {@link #build()}
   * refuses a contradiction with an {@link IllegalArgumentException} that names it. Not
   * thread-safe.
   */
  public static final class Builder {
    private final Blueprint blueprint = new Blueprint();

    private Builder() {}

    /** Adds all that a preset has. A host takes one preset, and anything more beside it. */
    public Builder preset(HostPreset preset) {
      checkState(blueprint.preset == null, "the host already has preset %s", blueprint.preset);
      blueprint.preset = preset;
      blueprint.overrides.add(
          0, fake -> fake.settings().virtualMachine(false).lockedMemory(ProcessLimits.UNLIMITED));
      Set<String> before = Set.copyOf(blueprint.addresses.keySet());
      preset.addTo(this);
      blueprint.presetAddresses.addAll(Sets.difference(blueprint.addresses.keySet(), before));
      return this;
    }

    /**
     * Makes this one of a fleet of up to 4,096, with its own host name, boot ID, GUIDs, LIDs and
     * addresses. Number 1 has those of a host with no number. See {@link FakeFleet}.
     */
    public Builder hostNumber(int number) {
      blueprint.number = Identity.check(number);
      return this;
    }

    /** Changes a device that was added already, such as one of a preset. */
    public Builder alter(String device, Consumer<DeviceSpec> settings) {
      List<String> names = blueprint.devices.stream().map(spec -> spec.name).toList();
      checkArgument(names.contains(device), "no device %s; there is %s", device, names);
      settings.accept(blueprint.devices.get(names.indexOf(device)));
      return this;
    }

    /**
     * Starts from a capture file, which is read now. The host can then be changed like any other.
     *
     * @throws io.rdmamap.device.RdmaException if the file is refused, with the line and the cause
     */
    public Builder capture(Path file) {
      return capture(CaptureReader.read(file));
    }

    /** As {@link #capture(Path)}, for what {@link Class#getResource} returns. */
    public Builder capture(URL resource) {
      try (InputStream in =
          checkNotNull(resource, "the capture resource was not found").openStream()) {
        return capture(CaptureReader.read(resource.toString(), in));
      } catch (IOException e) {
        throw CaptureReader.cannotRead(resource, e);
      }
    }

    private Builder capture(CaptureFile capture) {
      checkState(blueprint.capture == null, "the host already has a capture");
      blueprint.capture = capture;
      return this;
    }

    /** Adds an InfiniBand ConnectX-7, with IPoIB. */
    public Builder mlx5(String name) {
      return device(DeviceProfile.MLX5, name);
    }

    /** Adds a RoCE ConnectX-6 Dx, with its netdev. */
    public Builder mlx5Roce(String name, String netdev) {
      return device(DeviceProfile.MLX5_ROCE, name, device -> device.netdevs(netdev));
    }

    /** Adds a Soft-RoCE device. If nothing else declares the netdev, a virtual one is made. */
    public Builder rxe(String name, String netdev) {
      return device(DeviceProfile.RXE, name, device -> device.netdevs(netdev));
    }

    /** Adds a device as its profile has it. */
    public Builder device(DeviceProfile profile, String name) {
      return device(profile, name, device -> {});
    }

    /** Adds a device that differs from its profile. */
    public Builder device(DeviceProfile profile, String name, Consumer<DeviceSpec> settings) {
      DeviceSpec spec = new DeviceSpec(profile, name);
      settings.accept(spec);
      blueprint.devices.add(spec);
      return this;
    }

    /** Adds an Ethernet adapter with no RDMA of its own, under a driver such as {@code ice}. */
    public Builder ethernet(String netdev, String driver) {
      blueprint.nics.add(new Blueprint.Nic(Names.netdev(netdev), Names.driver(driver)));
      return this;
    }

    /** Adds the VLAN interface {@code <netdev>.<id>}. */
    public Builder vlan(String netdev, int id) {
      checkArgument(id >= 0 && id <= 4094, "VLAN %s is not from 0 to 4094", id);
      return upper(Kind.VLAN, netdev + "." + id, netdev);
    }

    /** Adds a macvlan interface on a netdev. */
    public Builder macvlan(String name, String netdev) {
      return upper(Kind.MACVLAN, name, netdev);
    }

    /** Bonds netdevs. The GIDs of their RoCE ports name the bond. */
    public Builder bond(String name, String... members) {
      checkArgument(members.length > 0, "bond %s needs a member", name);
      return upper(Kind.BOND, name, members);
    }

    private Builder upper(Kind kind, String name, String... lowers) {
      blueprint.uppers.add(new Blueprint.Upper(kind, Names.netdev(name), List.of(lowers)));
      return this;
    }

    /**
     * Sets a netdev's IP addresses, which may be none. By default the netdevs that ports stand on
     * get 192.0.2.1, 192.0.2.2 and so on, and other netdevs get none.
     */
    public Builder addresses(String netdev, String... addresses) {
      blueprint.presetAddresses.remove(netdev);
      blueprint.addresses.put(
          Names.netdev(netdev), Arrays.stream(addresses).map(FakeNetdev::parse).toList());
      return this;
    }

    /** Adds a PCIe switch, for {@link PciSpec#behind}. Switches can nest. */
    public Builder pciSwitch(String name, Consumer<PciSpec> settings) {
      blueprint.switches.add(new Blueprint.Switch(checkNotNull(name), pci(settings)));
      return this;
    }

    /** Adds an NVIDIA GPU, as a PCI function. */
    public Builder gpu(Consumer<PciSpec> settings) {
      blueprint.gpus.add(pci(settings));
      return this;
    }

    private static PciSpec pci(Consumer<PciSpec> settings) {
      PciSpec spec = new PciSpec();
      settings.accept(spec);
      return spec;
    }

    /**
     * Shows the devices as in another network namespace: with no counter or CM files. The counters
     * still move, for sources that can reach them.
     */
    public Builder containerView() {
      blueprint.containerView = true;
      return this;
    }

    /** Puts the RDMA subsystem in exclusive namespace mode instead of shared. */
    public Builder exclusiveNamespaces() {
      blueprint.exclusiveNamespaces = true;
      return this;
    }

    /** As {@link FakeHost#file}, once the rest is built. */
    public Builder file(String path, String content) {
      return override(fake -> fake.file(path, content));
    }

    /** As {@link FakeHost#link}, once the rest is built. */
    public Builder link(String path, String target) {
      return override(fake -> fake.link(path, target));
    }

    /** As {@link FakeHost#remove}, once the rest is built. */
    public Builder remove(String path) {
      return override(fake -> fake.remove(path));
    }

    /** As {@link FakeHost#fail}, once the rest is built. */
    public Builder fail(String path, Fault fault) {
      return override(fake -> fake.fail(path, fault));
    }

    private Builder override(Consumer<FakeHost> change) {
      blueprint.overrides.add(change);
      return this;
    }

    /** Builds a new, independent host. The cost follows the number of files, mostly GID slots. */
    public FakeHost build() {
      return Boot.start(blueprint);
    }
  }
}
