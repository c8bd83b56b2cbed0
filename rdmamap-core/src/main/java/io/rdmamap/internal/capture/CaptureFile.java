package io.rdmamap.internal.capture;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.RdmaException;
import java.util.regex.Pattern;

/** A capture as it was read: {@code name} is for messages. */
public record CaptureFile(
    String name, ImmutableList<Entry> entries, ImmutableMap<String, Section> sections) {
  public static final String ADDRESSES = "addresses";

  static final String MAGIC = "rdmamap-capture";
  static final int VERSION = 1;
  static final String FILES = "files";
  static final String END = "end";
  static final Pattern SECTION_NAME = Pattern.compile("[a-z][a-z0-9.-]{0,63}");
  static final int MAX_BYTES = 64 << 20;
  static final int MAX_ENTRIES = 2_000_000;
  static final int MAX_DEPTH = 64;
  static final int MAX_PATH = 4096;

  /** The lines of a named section, and where its heading and each of them stand in the file. */
  public record Section(int heading, ImmutableList<String> lines, ImmutableList<Integer> numbers) {}

  /** Whether another module may give a section this name. */
  public static boolean isFreeSectionName(String name) {
    return SECTION_NAME.matcher(name).matches()
        && !ImmutableList.of(FILES, ADDRESSES, END).contains(name);
  }

  public static RdmaException refusal(String name, int line, String cause) {
    return new RdmaException(name + ", line " + line + ": " + cause);
  }
}
