package io.rdmamap.it.fuzz;

import static io.rdmamap.it.fuzz.Target.require;
import static io.rdmamap.it.fuzz.Target.requireEqual;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.internal.capture.CaptureFile;
import io.rdmamap.internal.capture.CaptureReader;
import io.rdmamap.internal.capture.CaptureWriter;
import io.rdmamap.internal.capture.CapturedFile;
import io.rdmamap.internal.capture.Entry;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Any bytes as a capture: refused with a line number, or written, read and replayed alike. */
final class CaptureTarget implements Target {
  /** A range can make a million files, which is allowed but would leave no time for the rest. */
  private static final int MOST_REPLAYED = 500;

  private final Path file = Jimfs.newFileSystem(Configuration.unix()).getPath("/input");

  @Override
  public List<byte[]> seeds() throws IOException {
    try (FakeHost laptop = FakeHost.of(HostPreset.LAPTOP)) {
      String sections =
          Capture.builder(laptop.host())
              .section(LaneReader.captureSection())
              .section(RdmaNetlink.captureSection())
              .take()
              .text()
              .replaceAll("(?m)^.*/(cm_|gid|pkeys|hw_counters).*\n", "");
      return List.of(
          Resources.toByteArray(Resources.getResource("capture/version-1.capture")),
          sections.getBytes(UTF_8),
          """
          rdmamap-capture 1
          [files]
          link /sys/class/infiniband/a "/b"
          file /b/ports/1/gids/{0..3} "::1\\n"
          [end]
          """
              .getBytes(UTF_8));
    }
  }

  @Override
  public void check(byte[] input) throws IOException {
    CaptureFile capture;
    try {
      capture = CaptureReader.read("input", new ByteArrayInputStream(input));
    } catch (RdmaException e) {
      // An archive or a binary journal is refused whole, and has no line.
      require(e.getMessage().matches("input(, line \\d+:| is) [ -~]+"), "a refusal is plain", e);
      return;
    }
    if (entries(capture).size() <= MOST_REPLAYED) {
      CaptureFile again =
          CaptureReader.parse(
              "copy", new CaptureWriter(List.of(), entries(capture), sections(capture)).text());
      requireEqual(files(again), files(capture), "the files after a round trip");
      requireEqual(sections(again), sections(capture), "the sections after a round trip");
      replay(input);
    }
  }

  private void replay(byte[] input) throws IOException {
    try (FakeHost fake = FakeHost.load(Files.write(file, input))) {
      Inventory inventory = fake.host().inventory();
      requireEqual(
          fake.host().counters().devices().size(), inventory.devices().size(), "devices counted");
      LaneReader.of(fake.host()).snapshot();
      Capture.builder(fake.host()).masked().take();
      try (RdmaNetlink netlink = RdmaNetlink.open(fake.host())) {
        netlink.resources();
      }
      fake.assertNoOpenHandles();
    } catch (RdmaException e) {
      require(!e.getMessage().endsWith("null"), "a refusal names its cause", e);
    }
  }

  private static List<Entry> entries(CaptureFile capture) {
    List<Entry> entries = new ArrayList<>();
    addEntries("", capture.root(), entries);
    return entries;
  }

  private static void addEntries(String path, CapturedFile folder, List<Entry> entries) {
    folder
        .children()
        .forEach(
            (name, file) -> {
              entries.add(new Entry(file.kind(), path, name, file.text(), 1));
              addEntries(path + "/" + name, file, entries);
            });
  }

  /** The writer leaves out a folder that its contents imply. */
  private static Set<Entry> files(CaptureFile capture) {
    return entries(capture).stream()
        .filter(entry -> entry.kind() != Entry.Kind.DIRECTORY)
        .collect(toSet());
  }

  private static Map<String, List<String>> sections(CaptureFile capture) {
    return Maps.transformValues(capture.sections(), CaptureFile.Section::lines);
  }
}
