package io.rdmamap.json;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.fleet.HostProfile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/**
 * Sends values from one program to another, with the keys of the {@code rdmamap} command's JSON.
 *
 * <pre>{@code
 * String text = RdmaJson.write(host.inventory());
 * Inventory same = RdmaJson.read(text, Inventory.class);
 * }</pre>
 *
 * <p>These come back equal: {@code Inventory}, {@code RdmaDevice}, {@code CounterSnapshot}, {@code
 * HostQos}, {@code HostSettings}, {@code LinkHistory}, {@code HealthReport} and {@code Finding};
 * with {@code rdmamap-ethtool}, {@code LaneSnapshot} and {@code Lanes}; with {@code
 * rdmamap-netlink}, {@code Resources}, and connections, queue pairs, completion queues and memory
 * regions, singly or in a {@code Listing}. So do their parts, such as {@code RdmaPort}, {@code
 * PortId} and {@code Problem}, but not those of a snapshot. A {@code CounterDelta}, {@code Totals}
 * and an {@code InventoryChange} can only be written. For values inside your own objects, see
 * {@link RdmaModule}.
 *
 * <p>A snapshot keeps its time, so two that were taken during one boot of one host give rates, even
 * if different processes took them. For any other pair, {@code since} throws.
 *
 * <p>Safe for concurrent use.
 */
public final class RdmaJson {
  private RdmaJson() {}

  /**
   * Returns the value as one line of ASCII. What is unknown is {@code null}, and a 64-bit value is
   * an exact unsigned number.
   *
   * @throws IllegalArgumentException if the value is of none of the types above
   */
  public static String write(Object value) {
    checkCovered(value.getClass());
    return JsonText.line(value);
  }

  /**
   * Reads what {@link #write} or the command wrote. Unknown keys are ignored, and a property that
   * an earlier release did not write is absent.
   *
   * @throws io.rdmamap.device.RdmaException if the text is not such a value, or has over 64 Mi
   *     characters or 5 million tokens; the message gives the place and the cause
   * @throws IllegalArgumentException if the type is none of those above
   */
  public static <T> T read(String text, Class<T> type) {
    checkCovered(type);
    return Field.read(JsonText.parse(text), type);
  }

  /**
   * As {@link #read(String, Class)}, from UTF-8, UTF-16 or UTF-32. Reads little more than the limit
   * of 64 MiB, and leaves the stream open.
   *
   * @throws IOException if the stream fails
   */
  public static <T> T read(InputStream in, Class<T> type) throws IOException {
    checkCovered(type);
    return Field.read(JsonText.parse(in), type);
  }

  private static void checkCovered(Class<?> type) {
    checkArgument(
        Forms.covers(type),
        "%s has no JSON form; RdmaJson lists the types that have",
        type.getName());
  }

  /**
   * Returns the profile of a saved host: a capture, a profile, or the JSON of an inventory. The
   * file may be gzipped, stand between a login banner and a prompt, or be quoted in a mail.
   *
   * @throws io.rdmamap.device.RdmaException with the path and the cause
   */
  public static HostProfile readProfile(Path file) {
    return SavedHosts.read(file);
  }
}
