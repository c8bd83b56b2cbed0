package io.rdmamap.capture;

import io.rdmamap.RdmaHost;
import java.util.List;

/**
 * Adds what is not in files, such as priority lanes, to a capture. A jar that provides one as a
 * {@link java.util.ServiceLoader} service adds it to every capture and replay.
 */
public interface CaptureSection {
  /**
   * The section's name: lower-case letters, digits, dots and hyphens. If the lines' form ever
   * changes, so must the name, since a reader skips the sections that it does not know.
   */
  String name();

  /**
   * Reads the host, honouring its filter, and returns the section. A line may hold any text. Pass
   * every address, GUID and device or netdev name through {@code masker}.
   *
   * @throws io.rdmamap.device.RdmaException if there is no answer; the capture then goes on without
   *     this section, and has a problem that says so
   */
  List<String> lines(RdmaHost host, Masker masker);

  /**
   * Gives a host that {@link Capture#replay} is making a source that answers from the section.
   *
   * @param lines what {@link #lines} returned; none if the capture lacks the section
   * @throws IllegalArgumentException if the line that was fetched last is malformed
   */
  default void replay(List<String> lines, RdmaHost.Builder host) {}
}
