package io.rdmamap.json;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.rdmamap.fleet.HostProfile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * Sends values from one program to another, with the keys of the {@code rdmamap} command's JSON.
 *
 * <pre>{@code
 * String text = RdmaJson.write(host.inventory());
 * Inventory same = RdmaJson.read(text, Inventory.class);
 * }</pre>
 *
 * <p>Every value of the library can be written, and so can lists, maps and optionals of them. What
 * was read from a host comes back equal: inventories, counters, settings, reports, connections and
 * their parts. A {@code Reading} by itself is a number or {@code null}, so it loses its reason and
 * its mark of saturation. What was worked out from other values can only be written: changes,
 * deltas, totals, {@code Rails}, {@code Evidence}, a monitor's status, {@code Endpoints}, {@code
 * ContainerDevices}, and a fabric's graph or sweep. For values inside your own objects, see {@link
 * RdmaModule}, and for another JSON library, {@link #toPlain}.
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
   * @throws IllegalArgumentException if it is, or holds, something that is not a value of the
   *     library
   */
  public static String write(Object value) {
    return JsonText.line(checkValues(value));
  }

  /**
   * Returns what {@link #write} would, as maps, lists, strings, numbers, booleans and nulls, which
   * any JSON library can write. A whole number is an {@code Integer}, a {@code Long} or, from 2^63,
   * a {@code BigInteger}. The result is itself null only for an empty optional, or a reading with
   * no number.
   */
  public static Object toPlain(Object value) {
    return JsonText.toPlain(checkValues(value));
  }

  /**
   * As {@link #read(String, Class)}, from the maps and lists that another JSON library has parsed.
   * A number of 2^53 or more is refused as a {@code Double}, since it may have been rounded.
   */
  public static <T> T fromPlain(Object plain, Class<T> type) {
    checkCovered(type);
    return Field.read(JsonText.fromPlain(plain), type);
  }

  /** As {@link #read(String, Class)}, for an array of values. */
  public static <T> List<T> readList(String text, Class<T> type) {
    checkCovered(type);
    JavaType list = TypeFactory.defaultInstance().constructCollectionType(List.class, type);
    return ((List<?>) Field.read(JsonText.parse(text), list)).stream().map(type::cast).toList();
  }

  /**
   * Reads what {@link #write} or the command wrote. Unknown keys are ignored, and a property that
   * an earlier release did not write is absent.
   *
   * @throws io.rdmamap.device.RdmaException if the text is not such a value, or has over 64 Mi
   *     characters or 5 million tokens; the message gives the place and the cause
   * @throws IllegalArgumentException if the type is not a value of the library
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

  private static Object checkValues(Object value) {
    checkArgument(
        Forms.isValues(value),
        "%s has no JSON form, or holds something that has none; for your own types, use RdmaModule",
        value.getClass().getName());
    return value;
  }

  private static void checkCovered(Class<?> type) {
    checkArgument(
        Forms.covers(type),
        "%s has no JSON form; for your own types, use RdmaModule",
        type.getName());
    checkArgument(Forms.canRead(type), "a %s can only be written", type.getSimpleName());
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
