package io.rdmamap.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.internal.capture.CaptureFile;
import io.rdmamap.internal.capture.CaptureReader;
import io.rdmamap.internal.capture.CapturedFile;
import io.rdmamap.testkit.internal.fs.Failure;
import io.rdmamap.testkit.internal.fs.Failure.Stage;
import io.rdmamap.testkit.internal.fs.Node;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;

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
    write(capture.root(), machine.root);
    capture
        .addresses()
        .forEach((netdev, all) -> machine.addresses.put(netdev, new ArrayList<>(all)));
  }

  private static void write(CapturedFile file, Node node) {
    switch (file.kind()) {
      case FILE -> node.write(file.text().getBytes(UTF_8));
      case LINK -> node.linkTo(file.text());
      case UNREADABLE -> node.parent().putError(node.name(), new Failure(Stage.READ, file.text()));
      case NODE, DENIED, UNOPENABLE -> node.write(new byte[0]);
      case DIRECTORY, DENIED_DIRECTORY, UNLISTABLE -> node.create();
    }
    file.children().forEach((name, child) -> write(child, node.at(name)));
    // Last, because a folder's fault covers what is in it.
    switch (file.kind()) {
      case DENIED, DENIED_DIRECTORY -> node.fail(Failure.DENIED);
      case UNOPENABLE, UNLISTABLE -> node.setFault(new Failure(Stage.OPEN, file.text()));
      default -> {}
    }
  }
}
