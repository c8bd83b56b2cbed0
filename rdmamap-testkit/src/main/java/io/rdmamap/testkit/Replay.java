package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.capture.CaptureFile;
import io.rdmamap.internal.capture.CaptureReader;
import io.rdmamap.internal.capture.Entry;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.testkit.internal.fs.Failure;
import io.rdmamap.testkit.internal.fs.Failure.Stage;
import io.rdmamap.testkit.internal.fs.Node;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Reads a capture, and makes a host's tree from it. */
final class Replay {
  private final CaptureFile capture;

  private Replay(CaptureFile capture) {
    this.capture = capture;
  }

  static Replay read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      CaptureReader.checkSize(file.toString(), Files.size(file));
      return new Replay(CaptureReader.read(file.toString(), in));
    } catch (IOException e) {
      throw cannotRead(file, e);
    }
  }

  static Replay read(URL resource) {
    try (InputStream in = resource.openStream()) {
      return new Replay(CaptureReader.read(resource.toString(), in));
    } catch (IOException e) {
      throw cannotRead(resource, e);
    }
  }

  private static RdmaException cannotRead(Object source, IOException e) {
    return new RdmaException(
        Failures.kindOf(e), "cannot read the capture " + source + ": " + Failures.describe(e), e);
  }

  void write(Machine machine) {
    for (Entry entry : capture.entries()) {
      Node node = machine.root.at(entry.path());
      node.parent().create();
      switch (entry.kind()) {
        case FILE -> node.write(entry.text().getBytes(UTF_8));
        case LINK -> node.linkTo(entry.text());
        case UNREADABLE ->
            node.parent().putError(node.name(), new Failure(Stage.READ, entry.text()));
        case NODE, DENIED, UNOPENABLE -> node.write(new byte[0]);
        case DIRECTORY, DENIED_DIRECTORY, UNLISTABLE -> node.create();
      }
    }
    if (machine.root.children().stream().noneMatch(entry -> entry.name().equals("sys"))) {
      machine.root.dir("sys/class"); // Taken where there is no sysfs, which is no RDMA.
    }
    // Last, because a folder's fault covers what is in it.
    for (Entry entry : capture.entries()) {
      switch (entry.kind()) {
        case DENIED, DENIED_DIRECTORY -> machine.root.at(entry.path()).fail(Failure.DENIED);
        case UNOPENABLE, UNLISTABLE ->
            machine.root.at(entry.path()).setFault(new Failure(Stage.OPEN, entry.text()));
        default -> {}
      }
    }
    loadSection(CaptureFile.ADDRESSES, lines -> lines.forEach(line -> addAddress(machine, line)));
  }

  private static void addAddress(Machine machine, String line) {
    int space = line.lastIndexOf(' ');
    checkArgument(space > 0, "expected a netdev and an address");
    machine
        .addresses
        .computeIfAbsent(line.substring(0, space), unused -> new ArrayList<>())
        .add(FakeNetdev.parse(line.substring(space + 1)));
  }

  void loadSection(String name, Consumer<List<String>> loader) {
    CaptureFile.Section section = capture.sections().get(name);
    if (section == null) {
      return;
    }
    var lines = new TrackedLines(section);
    try {
      loader.accept(lines);
    } catch (IllegalArgumentException e) {
      throw CaptureFile.refusal(capture.name(), lines.last, "in [" + name + "], " + e.getMessage());
    }
  }

  /** Remembers the line that was fetched last, which is the one that a loader refuses. */
  private static final class TrackedLines extends AbstractList<String> {
    private final CaptureFile.Section section;
    private int last;

    TrackedLines(CaptureFile.Section section) {
      this.section = section;
      this.last = section.heading();
    }

    @Override
    public String get(int index) {
      last = section.numbers().get(index);
      return section.lines().get(index);
    }

    @Override
    public int size() {
      return section.lines().size();
    }
  }
}
