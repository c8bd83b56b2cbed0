package io.rdmamap.ethtool;

import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.text.Decoder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A netdev's raw statistics, in the driver's order, duplicates included.
 *
 * @param entries every statistic
 * @param problems what was wrong with the text; see {@link #parse}
 */
public record Statistics(ImmutableList<Statistic> entries, ImmutableList<Problem> problems) {
  /** The most text that is read, 16 MiB. Real adapters print well under 1 MiB. */
  static final int MAX_TEXT_BYTES = 16 << 20;

  /** Statistics that you already have, such as those of another tool. */
  public static Statistics of(Iterable<Statistic> entries) {
    return new Statistics(ImmutableList.copyOf(entries), ImmutableList.of());
  }

  /**
   * Parses what {@code ethtool -S} printed, or any excerpt of it, in time linear in its length.
   * Headings, prompts, prose and whatever stands before a statistic on its line are passed over. A
   * bad value and a lane's line that could not be used become problems.
   *
   * @throws RdmaException if the text holds no statistic, is over 16 MiB, or shows by a heading,
   *     prompt or prefix that it is of two interfaces, hosts or runs
   */
  public static Statistics parse(String text) {
    return StatisticsParser.parse(text, "the text");
  }

  /**
   * Reads a saved file in UTF-8, UTF-16 or UTF-32, which may be gzipped, as {@link #parse} does.
   *
   * @throws RdmaException also if the file cannot be read
   */
  public static Statistics read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  /**
   * Reads a stream to its end, or to just past the size limit, and leaves it open.
   *
   * @param origin what messages call the stream, such as "standard input"
   */
  public static Statistics read(InputStream in, String origin) {
    try {
      byte[] bytes = Decoder.unpack(in, origin).readNBytes(MAX_TEXT_BYTES + 1);
      if (bytes.length > MAX_TEXT_BYTES) {
        throw tooLarge(origin);
      }
      return StatisticsParser.parse(Decoder.decode(bytes), origin);
    } catch (IOException e) {
      throw unreadable(origin, e);
    } catch (Decoder.NotText e) {
      throw new RdmaException(Problem.Kind.UNSUPPORTED, String.valueOf(e.getMessage()), e);
    }
  }

  static RdmaException tooLarge(String origin) {
    return new RdmaException(
        Problem.Kind.MALFORMED,
        origin + " is over the limit of 16 MiB for ethtool statistics",
        null);
  }

  private static RdmaException unreadable(String origin, IOException e) {
    return new RdmaException(
        Failures.kindOf(e), "cannot read " + origin + ": " + Failures.describe(e), e);
  }

  /** The first statistic with exactly this name, or else a reason. A linear search. */
  public Reading first(String name) {
    for (Statistic entry : entries()) {
      if (entry.name().equals(name)) {
        return entry.reading();
      }
    }
    return Reading.unavailable(Reading.Reason.NOT_EXPOSED, "no statistic is named " + name);
  }

  /** The text that {@code ethtool -S} prints for these statistics. */
  public String toText() {
    var text = new StringBuilder("NIC statistics:\n");
    entries().forEach(entry -> text.append("     ").append(entry).append('\n'));
    return text.toString();
  }
}
