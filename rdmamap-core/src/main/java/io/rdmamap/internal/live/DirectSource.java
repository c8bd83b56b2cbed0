package io.rdmamap.internal.live;

import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A host's source of a whole {@code counters} folder at once. It must be thread-safe. */
public interface DirectSource {
  /** What each of its counters gives as its source. */
  String NAME = "umad";

  /**
   * A port, and what is wanted of it.
   *
   * @param node the name of its umad node
   * @param files all the names in its {@code counters} folder
   * @param wanted those to read
   */
  record Question(
      Path root,
      PortId port,
      Optional<Guid> nodeGuid,
      String node,
      List<String> files,
      List<String> wanted) {}

  /** Asks one question again and again, for one thread at a time. It holds nothing open. */
  interface Asker {
    /**
     * Returns the wanted counters of whichever port has this LID, in the question's order.
     *
     * @throws io.rdmamap.device.RdmaException unless it has them all
     */
    long[] ask(int lid);
  }

  /** Returns an asker, and reads nothing yet. */
  Asker asker(Question question);

  /** Hears that a port is read through sysfs, and why. */
  void fellBack(PortId port, String why);
}
