package io.rdmamap.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.internal.capture.CaptureFile;
import io.rdmamap.internal.capture.CaptureReader;
import io.rdmamap.internal.capture.Entry;
import io.rdmamap.testkit.internal.fs.Failure;
import io.rdmamap.testkit.internal.fs.Failure.Stage;
import io.rdmamap.testkit.internal.fs.Node;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;

/** Reads a capture, and makes a host's tree from it. */
final class Replay {
  private Replay() {}

  static CaptureFile read(URL resource) {
    try (InputStream in = resource.openStream()) {
      return CaptureReader.read(resource.toString(), in);
    } catch (IOException e) {
      throw CaptureReader.cannotRead(resource, e);
    }
  }

  static void write(CaptureFile capture, Machine machine) {
    List<Entry> entries = capture.entries();
    for (Entry entry : entries) {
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
    // Last, because a folder's fault covers what is in it.
    for (Entry entry : entries) {
      switch (entry.kind()) {
        case DENIED, DENIED_DIRECTORY -> machine.root.at(entry.path()).fail(Failure.DENIED);
        case UNOPENABLE, UNLISTABLE ->
            machine.root.at(entry.path()).setFault(new Failure(Stage.OPEN, entry.text()));
        default -> {}
      }
    }
    capture
        .addresses()
        .forEach((netdev, all) -> machine.addresses.put(netdev, new ArrayList<>(all)));
  }
}
