package io.rdmamap.internal.capture;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.net.InetAddresses;
import io.rdmamap.device.RdmaException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A capture as it was read: {@code name} is for messages. */
public record CaptureFile(String name, CapturedFile root, Map<String, Section> sections) {
  public static final String ADDRESSES = "addresses";

  static final String MAGIC = "rdmamap-capture";
  static final int VERSION = 1;
  static final String FILES = "files";
  static final String END = "end";
  static final Pattern SECTION_NAME = Pattern.compile("[a-z][a-z0-9.-]{0,63}");

  /** The lines of a named section, and where its heading and each of them stand in the file. */
  public record Section(int heading, List<String> lines, List<Integer> numbers) {
    Section(int heading) {
      this(heading, new ArrayList<>(), new ArrayList<>());
    }
  }

  /** Returns the root of a file system that answers as the host did. */
  public Path replay() {
    return new ReplayProvider(root).root();
  }

  /**
   * Gives a loader the lines of a section, which are none if there is no such section.
   *
   * @throws RdmaException with the line, if the loader throws {@link IllegalArgumentException}
   */
  public void load(String section, Consumer<List<String>> loader) {
    Section found = sections.getOrDefault(section, new Section(0));
    // The line that was fetched last is the one that a loader refuses.
    int[] last = {found.heading()};
    try {
      loader.accept(
          new AbstractList<>() {
            @Override
            public String get(int index) {
              last[0] = found.numbers().get(index);
              return found.lines().get(index);
            }

            @Override
            public int size() {
              return found.lines().size();
            }
          });
    } catch (IllegalArgumentException e) {
      throw refusal(name, last[0], "in [" + section + "], " + e.getMessage());
    }
  }

  /** Returns the addresses section, by netdev. */
  public Map<String, List<InetAddress>> addresses() {
    var addresses = ImmutableListMultimap.<String, InetAddress>builder();
    load(
        ADDRESSES,
        lines -> {
          for (String line : lines) {
            int space = line.lastIndexOf(' ');
            checkArgument(space > 0, "expected a netdev and an address");
            String address = line.substring(space + 1);
            checkArgument(
                !address.contains("%") && InetAddresses.isInetAddress(address),
                "%s is not an IP address",
                Escapes.excerpt(address));
            addresses.put(line.substring(0, space), InetAddresses.forString(address));
          }
        });
    return Multimaps.asMap(addresses.build());
  }

  /** Whether another module may give a section this name. */
  public static boolean isFreeSectionName(String name) {
    return SECTION_NAME.matcher(name).matches()
        && !ImmutableList.of(FILES, ADDRESSES, END).contains(name);
  }

  public static RdmaException refusal(String name, int line, String cause) {
    return new RdmaException(name + ", line " + line + ": " + cause);
  }
}
