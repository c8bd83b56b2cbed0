package io.rdmamap.capture;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.net.InetAddresses;
import io.rdmamap.Answer;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.capture.AtomicFile;
import io.rdmamap.internal.capture.CaptureFile;
import io.rdmamap.internal.capture.CaptureReader;
import io.rdmamap.internal.capture.CaptureWriter;
import io.rdmamap.internal.capture.Entry;
import io.rdmamap.internal.capture.HostWalk;
import io.rdmamap.internal.capture.Pseudonyms;
import io.rdmamap.internal.capture.TreeMasker;
import io.rdmamap.internal.failure.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * A host's RDMA-related files, with the ways in which they failed to read, as one text. {@link
 * #replay} and the command's {@code --root} read it back, and the testkit's {@code FakeHost} can
 * also change it.
 *
 * <pre>{@code
 * Capture.builder(RdmaDevices.host()).masked().take().writeTo(Path.of("node17.capture"));
 * }</pre>
 *
 * <p>It also holds what the modules present can read: lanes, connections and quality of service.
 *
 * <p>Taking one reads every attribute, counter, GID slot and P_Key of the devices that the host's
 * filter keeps, once each: some hundreds of firmware commands a port. Under a {@link Deadline} it
 * leaves out a device, file or section that is late, and the replay shows that it did not answer.
 *
 * <p>A capture replays as the very host unless it is {@link Builder#masked}, which any capture that
 * leaves your hands should be. Immutable.
 */
public final class Capture {
  private final CaptureWriter writer;
  private final ImmutableList<String> devices;
  private final ImmutableList<String> sections;
  private final ImmutableList<Problem> problems;

  private Capture(Builder builder) {
    Pseudonyms pseudonyms = new Pseudonyms();
    Masker masker = new Masker(builder.masked ? pseudonyms : null);
    RdmaHost whole = builder.host;
    List<Problem> lost = new ArrayList<>();
    DeviceFilter byName = byName(whole, lost);
    HostWalk walk =
        HostWalk.of(
            whole.root(), byName, lost, whole.source(Supervisor.class).orElse(Supervisor.NONE));
    List<Problem> found = new ArrayList<>(walk.problems());
    String[] hung =
        found.stream()
            .filter(Problem::isHang)
            .flatMap(p -> p.device().stream())
            .toArray(String[]::new);
    RdmaHost host = hung.length == 0 ? whole : whole.narrow(DeviceFilter.except(hung));
    List<Entry> entries =
        builder.masked ? TreeMasker.mask(walk.entries(), pseudonyms) : walk.entries();

    Map<String, Supplier<List<String>>> wanted = new LinkedHashMap<>();
    wanted.put(CaptureFile.ADDRESSES, () -> addresses(host, walk.netdevs(), masker));
    for (CaptureSection section : withInstalled(builder.sections.values())) {
      wanted.put(section.name(), () -> ImmutableList.copyOf(section.lines(host, masker)));
    }
    Map<String, List<String>> lines = new LinkedHashMap<>();
    for (String name : wanted.keySet()) {
      try {
        lines.put(name, Deadline.within(host, "capture:" + name, wanted.get(name)));
      } catch (RdmaException e) {
        found.add(Problem.of(e.kind(), "[" + name + "]", "left out: " + e.getMessage()));
      }
    }
    writer = new CaptureWriter(comments(builder.host.filter(), masker, found), entries, lines);
    devices = walk.devices().stream().map(masker::name).collect(ImmutableList.toImmutableList());
    sections = ImmutableList.copyOf(lines.keySet());
    problems = ImmutableList.copyOf(found);
    // Better to hear of a limit now, while the host is at hand to capture in parts.
    writer.checkLimits("this host's capture");
  }

  /** The IP addresses of the captured netdevs, which sysfs does not hold for IPoIB. */
  private static List<String> addresses(RdmaHost host, Collection<String> netdevs, Masker masker) {
    InterfaceAddresses source = host.interfaceAddresses();
    List<String> lines = new ArrayList<>();
    for (String netdev : netdevs) {
      for (InetAddress address : source.addressesOf(netdev)) {
        String text = InetAddresses.toAddrString(masker.address(address));
        lines.add(masker.name(netdev) + " " + text.replaceFirst("%.*", ""));
      }
    }
    return lines;
  }

  /** The sections of the modules present, by name, and then the caller's, which may replace one. */
  private static Collection<CaptureSection> withInstalled(Collection<CaptureSection> given) {
    Map<String, CaptureSection> installed = new TreeMap<>();
    ServiceLoader.load(CaptureSection.class, Capture.class.getClassLoader())
        .forEach(section -> installed.put(section.name(), section));
    Map<String, CaptureSection> all = new LinkedHashMap<>(installed);
    given.forEach(section -> all.put(section.name(), section));
    return all.values();
  }

  private static DeviceFilter byName(RdmaHost host, List<Problem> leftOut) {
    if (!host.filter().selectsByLink()) {
      return host.filter();
    }
    Answer<ImmutableList<PortId>> ports = Answer.of(host, RdmaHost::portIds);
    ports.problems().stream()
        .filter(p -> p.aspect() == Problem.Aspect.DEVICE)
        .forEach(leftOut::add);
    return DeviceFilter.onlyPorts(
        ports.value().stream()
            .filter(port -> leftOut.stream().noneMatch(p -> p.affects(port, Problem.Aspect.DEVICE)))
            .toList());
  }

  private static List<String> comments(DeviceFilter filter, Masker masker, List<Problem> problems) {
    List<String> comments = new ArrayList<>();
    if (masker.isMasking()) {
      comments.add("Addresses, GUIDs and host names are masked.");
    }
    if (!filter.equals(DeviceFilter.all())) {
      comments.add("A device filter was applied.");
    }
    for (Problem problem : problems) {
      // A message is free text, and may hold anything. So may the name of a cgroup.
      String path = problem.path().replaceFirst("^(/sys/fs/cgroup)/.*", "$1");
      String detail = masker.isMasking() ? masker.name(path) : problem.toString();
      comments.add("Incomplete: " + detail);
    }
    return comments;
  }

  /** Captures a host, unmasked. */
  public static Capture of(RdmaHost host) {
    return builder(host).take();
  }

  /** Starts a capture that can be masked, or have more sections. */
  public static Builder builder(RdmaHost host) {
    return new Builder(requireNonNull(host));
  }

  /**
   * Returns the host that a capture file shows: one moment, held in memory, with nothing to close.
   * The file may be gzipped, and have other text before and after the capture.
   *
   * @param sections your own; those of the modules present are replayed anyway
   * @throws RdmaException if the file is refused, with the line and the cause
   */
  public static RdmaHost replay(Path file, CaptureSection... sections) {
    return replay(CaptureReader.read(file), sections);
  }

  /**
   * As {@link #replay(Path, CaptureSection...)}, from a stream, which is left open.
   *
   * @param name what messages call the stream, such as "standard input"
   */
  public static RdmaHost replay(InputStream in, String name, CaptureSection... sections) {
    return replay(CaptureReader.read(name, in), sections);
  }

  private static RdmaHost replay(CaptureFile capture, CaptureSection... sections) {
    Map<String, List<InetAddress>> addresses = capture.addresses();
    RdmaHost.Builder host =
        RdmaHost.builder()
            .root(capture.replay())
            .source(InterfaceAddresses.class, netdev -> addresses.getOrDefault(netdev, List.of()));
    for (CaptureSection section : withInstalled(List.of(sections))) {
      capture.load(section.name(), lines -> section.replay(lines, host));
    }
    return host.build();
  }

  /**
   * Returns the file's content, in printable ASCII with LF line ends. It is made for each call, and
   * has 20 kB a device, so for a large host prefer {@link #writeTo} or {@link #appendTo}.
   */
  public String text() {
    return writer.text();
  }

  /** Appends the {@link #text()} a line at a time, and neither flushes nor closes. */
  public void appendTo(Appendable out) throws IOException {
    writer.writeTo(out);
  }

  /** The names that the devices have in the capture. */
  public ImmutableList<String> deviceNames() {
    return devices;
  }

  /** The names of the sections beside the files. */
  public ImmutableList<String> sectionNames() {
    return sections;
  }

  /**
   * What is missing from the capture, such as a section whose source failed. A file that could not
   * be read is not among these, unless it hung: its failure was captured.
   */
  public ImmutableList<Problem> problems() {
    return problems;
  }

  /**
   * Writes the capture, replacing any file of that name. The file is either whole or untouched.
   *
   * @throws RdmaException if it cannot be written
   */
  public void writeTo(Path file) {
    try {
      AtomicFile.write(file, writer::writeTo);
    } catch (IOException e) {
      throw Failures.cannotWrite(file, e);
    }
  }

  @Override
  public String toString() {
    return "Capture{devices=" + devices + ", sections=" + sections + "}";
  }

  /** Chooses what a capture holds. Not thread-safe. */
  public static final class Builder {
    private final RdmaHost host;
    private final Map<String, CaptureSection> sections = new LinkedHashMap<>();
    private boolean masked;

    private Builder(RdmaHost host) {
      this.host = host;
    }

    /** Replaces addresses, GUIDs and host names, as {@link Masker} describes. */
    public Builder masked() {
      masked = true;
      return this;
    }

    /** Adds a section, in place of a module's of that name. The name must be well formed. */
    public Builder section(CaptureSection section) {
      String name = section.name();
      checkArgument(
          CaptureFile.isFreeSectionName(name) && !sections.containsKey(name),
          "\"%s\" is in use, or is not a section name of lower-case letters, digits, dots and hyphens",
          name);
      sections.put(name, section);
      return this;
    }

    /**
     * Reads the host now.
     *
     * @throws RdmaException if its devices cannot be listed, or the capture would be too large
     */
    public Capture take() {
      return new Capture(this);
    }
  }
}
