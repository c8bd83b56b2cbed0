package io.rdmamap.it.stress;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Sets;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Fails each file, folder and link of a host in turn. No value may change or appear; only the
 * entry's own may go; and whatever goes, a problem names the path.
 */
@Tag("slow")
class EveryFailureTest {
  private static final String CLASS = "/sys/class/infiniband/";

  /** What an inventory may lose with a file, by the end of the file's path. */
  private static final ImmutableMap<String, String> OWN_VALUES =
      ImmutableMap.<String, String>builder()
          .put("node_type", "nodeType")
          .put("node_guid", "nodeGuid")
          .put("sys_image_guid", "systemImageGuid")
          .put("node_desc", "description")
          .put("fw_ver", "firmwareVersion")
          .put("board_id", "boardId")
          .put("hca_type", "hcaType")
          .put("hw_rev", "hardwareRevision")
          .put("sfnum", "subFunctionNumber")
          .put("vendor", "pciFunction/vendorId")
          .put("device", "pciFunction/deviceId")
          .put("numa_node", "pciFunction/numaNode")
          .put("subsystem_vendor", "pciFunction/subsystemVendorId")
          .put("subsystem_device", "pciFunction/subsystemDeviceId")
          .put("local_cpulist", "pciFunction/localCpus")
          .put("current_link_\\w+", "pciFunction/currentLink")
          .put("max_link_\\w+", "pciFunction/maximumLink")
          .put("1/state", "ports/1/state")
          .put("1/phys_state", "ports/1/physicalState")
          // The kernel's name for a GID's type means nothing without the link layer.
          .put("1/link_layer", "ports/1/(linkLayer|derivedMtu|gids/\\\\d+/type)")
          .put("1/rate", "ports/1/rate/.*")
          .put("1/lid", "ports/1/lid")
          .put("1/sm_lid", "ports/1/smLid")
          .put("1/lid_mask_count", "ports/1/lmc")
          .put("1/cap_mask", "ports/1/capabilityMask")
          // An IPoIB netdev is found by its GID and its address.
          .put("gids/(\\d+)", "ports/1/(gids/$1/.*|gidTableRead|netdevs)")
          .put("mtu", "ports/1/derivedMtu")
          .put("address", "ports/1/netdevs")
          .put("types/(\\d+)", "ports/1/gids/$1/type")
          .put("ndevs/(\\d+)", "ports/1/gids/$1/netdev")
          .put("(\\w+)/dev", "charDevices/$1/(major|minor)")
          .put("(\\w+)/port", "charDevices/$1/port")
          .put("(\\w+)/ibdev", "charDevices/$1/.*")
          .build();

  enum Look {
    INVENTORY(host -> Facts.of(host.inventory())),
    COUNTERS(host -> Facts.of(host.counters()));

    @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
    final Function<RdmaHost, Facts> facts;

    Look(Function<RdmaHost, Facts> facts) {
      this.facts = facts;
    }
  }

  private final FakeHost fake =
      FakeHost.builder()
          .device(DeviceProfile.MLX5, "ib", d -> d.gidSlots(2))
          .device(DeviceProfile.MLX5_ROCE, "pf", d -> d.netdevs("eth0").gidSlots(6))
          .device(DeviceProfile.MLX5_VF, "vf", d -> d.parent("pf").gidSlots(4))
          .device(DeviceProfile.MLX5_SF, "sf", d -> d.parent("pf").gidSlots(4))
          .device(DeviceProfile.RXE, "soft", d -> d.netdevs("eth9").gidSlots(3))
          .build();
  private final List<String> violations = new ArrayList<>();
  private int losses;

  @AfterEach
  void close() {
    fake.assertNoOpenHandles();
    fake.close();
  }

  @ParameterizedTest
  @EnumSource
  void eachFile(Look look) throws IOException {
    Facts sound = look.facts.apply(fake.host());
    Set<String> opened = new HashSet<>(fake.log().opens());
    List<String> files = entries(path -> Files.isRegularFile(path, NOFOLLOW_LINKS));
    // Those that are never opened can all fail at once, which keeps this quick.
    List<String> others = files.stream().filter(file -> !opened.contains(file)).toList();
    others.forEach(file -> fake.fail(file, Fault.IO_ERROR));
    assertThat(look.facts.apply(fake.host())).isEqualTo(sound);
    others.forEach(fake::heal);

    Iterator<Fault> faults = Iterators.cycle(Fault.values());
    for (String file : Iterables.filter(files, opened::contains)) {
      Predicate<String> own = ownedBy(file).and(valuesOf(look, file));
      fake.fail(file, faults.next());
      Facts facts = look.facts.apply(fake.host());
      fake.heal(file).log().clear();
      judge(file, sound, facts, own);
      // With no link layer, a GID's netdev is asked for, and on InfiniBand that read fails too.
      if (!file.endsWith("/link_layer")
          && !facts.problems().stream().allMatch(p -> real(p.path()).equals(file))) {
        violations.add(file + " blames another: " + facts.problems());
      }
    }
    assertThat(violations).isEmpty();
    assertThat(losses).isGreaterThan(look == Look.COUNTERS ? 400 : 130);
  }

  @ParameterizedTest
  @EnumSource
  void eachFolder(Look look) throws IOException {
    Facts sound = look.facts.apply(fake.host());
    Set<String> fatal = new TreeSet<>();
    for (String folder : entries(path -> Files.isDirectory(path, NOFOLLOW_LINKS))) {
      Predicate<String> own = ownedBy(folder).and(valuesUnder(look, folder));
      fake.fail(folder, Fault.PERMISSION_DENIED);
      try {
        Facts facts = look.facts.apply(fake.host());
        fake.heal(folder);
        judge(folder, sound, facts, own);
      } catch (RdmaException e) {
        fatal.add(folder);
      }
      fake.heal(folder).log().clear();
    }
    assertThat(violations).isEmpty();
    assertThat(fatal).containsExactly("/sys", "/sys/class", "/sys/class/infiniband");
    assertThat(losses).isGreaterThan(40);
  }

  @ParameterizedTest
  @EnumSource
  void eachLink(Look look) throws IOException {
    Facts sound = look.facts.apply(fake.host());
    for (String link : entries(Files::isSymbolicLink)) {
      Path target = Files.readSymbolicLink(at(link));
      Predicate<String> own = ownedBy(real(link));
      fake.link(link, "/gone/" + target.getFileName());
      Facts facts = look.facts.apply(fake.host());
      fake.link(link, target.toString()).log().clear();
      // A netdev that is being removed looks just so, which is no problem.
      if (!link.startsWith("/sys/class/net/") || !facts.problems().isEmpty()) {
        judge(link, sound, facts, own);
      } else {
        String name = "/netdevs=" + target.getFileName();
        Sets.symmetricDifference(sound.lines(), facts.lines()).stream()
            .filter(line -> !line.contains("/derivedMtu="))
            .forEach(line -> assertThat(line).endsWith(name));
      }
    }
    assertThat(violations).isEmpty();
    assertThat(losses).isAtLeast(5);
  }

  private void judge(String entry, Facts sound, Facts facts, Predicate<String> own) {
    Set<String> lost = new TreeSet<>(Sets.difference(sound.lines(), facts.lines()));
    Set<String> gained = Sets.difference(facts.lines(), sound.lines());
    losses += lost.isEmpty() ? 0 : 1;
    if (!gained.isEmpty()) {
      violations.add(entry + " invents " + gained);
    }
    if (!lost.stream().allMatch(own)) {
      violations.add(entry + " also costs " + lost.stream().filter(own.negate()).limit(4).toList());
    }
    if (!lost.isEmpty() && facts.problems().stream().noneMatch(p -> leadsThrough(p, entry))) {
      violations.add(entry + " silently costs " + Iterables.limit(lost, 4) + facts.problems());
    }
  }

  /** Problems give the path that people know, which may reach the entry through links. */
  private boolean leadsThrough(Problem problem, String entry) {
    for (Path path = at(problem.path()); path.getParent() != null; path = path.getParent()) {
      String unresolved = real(path.getParent().toString()) + "/" + path.getFileName();
      if (isUnder(unresolved, entry) || isUnder(real(path.toString()), entry)) {
        return true;
      }
    }
    return false;
  }

  /** The lines of the devices that a path is part of, or above; of any, for a shared path. */
  private Predicate<String> ownedBy(String path) {
    Set<String> owners =
        fake.devices().stream()
            .map(device -> device.name())
            .filter(name -> isUnder(path, real(CLASS + name)))
            .collect(toSet());
    if (owners.isEmpty()) {
      for (var device : fake.devices()) {
        String hardware =
            real(CLASS + device.name()).replaceFirst("(?<!virtual)/infiniband/.*", "");
        String function = hardware.replaceFirst("/mlx5_core\\.sf.*", "");
        if (isUnder(hardware, path) || isUnder(path, function)) {
          owners.add(device.name());
        }
      }
    }
    return line ->
        owners.isEmpty()
            ? line.matches(".*/(charDevices/.*|netdevs=.*|derivedMtu=.*)")
            : owners.contains(line.substring(0, line.indexOf('/')))
                || (path.equals("/sys/devices/virtual") && line.contains("/rdma_cm/"))
                // A virtual function's index is kept by its physical function.
                || (owners.contains("pf")
                    && line.startsWith("vf/pciFunction/virtualFunctionIndex"));
  }

  private static Predicate<String> valuesOf(Look look, String file) {
    if (look == Look.COUNTERS) {
      String name = file.replaceFirst(".*/infiniband/", "");
      return line -> line.startsWith(name + "=");
    }
    for (Map.Entry<String, String> row : OWN_VALUES.entrySet()) {
      if (file.matches(".*/" + row.getKey())) {
        String values = file.replaceFirst(".*/" + row.getKey() + "$", row.getValue());
        return Pattern.compile("\\w+/" + values + "=.*").asMatchPredicate();
      }
    }
    return line -> false;
  }

  private static Predicate<String> valuesUnder(Look look, String folder) {
    String inside = folder.replaceFirst(".*/infiniband/", "");
    if (inside.equals(folder)) {
      return line -> true;
    } else if (look == Look.INVENTORY && inside.contains("/gid")) {
      return line -> line.matches(".*/(gids/.*|gidTableRead=.*|netdevs=.*)");
    }
    return line -> line.startsWith(inside + "/");
  }

  private List<String> entries(Predicate<Path> kind) throws IOException {
    try (Stream<Path> all = Files.walk(fake.root())) {
      return all.skip(1).filter(kind).map(Path::toString).toList();
    }
  }

  private Path at(String path) {
    return fake.root().resolve(path);
  }

  private String real(String path) {
    try {
      return at(path).toRealPath().toString();
    } catch (IOException e) {
      return path;
    }
  }

  private static boolean isUnder(String path, String folder) {
    return (path + "/").startsWith(folder + "/");
  }
}
