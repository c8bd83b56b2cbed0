package io.rdmamap.fleet;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import io.rdmamap.device.PciAddress;
import io.rdmamap.internal.text.Pasted;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A profile as text that an operator can read, edit and keep. docs/fleets.md has the format. */
final class ProfileText {
  static final String HEADER = "rdmamap profile 1";
  static final int MAX_CHARS = 1 << 20;

  private static final String PUNCTUATION = "!\"$&'()*+,-./:;<>?[\\]^_`{|}~";
  private static final Escaper NAME = new PercentEscaper(PUNCTUATION, false);
  private static final Escaper VALUE = new PercentEscaper(PUNCTUATION + " @=", false);
  private static final Pattern FIRST_LINE =
      Pattern.compile("(?i)rdmamap\\h++profile\\h++\\d++\\h*+(#.*)?");
  private static final Pattern SETTING =
      Pattern.compile("(?i)(?:port (\\d{1,3}) )?([\\w.]+) ?= ?(.*)");

  private final List<Part> parts = new ArrayList<>();
  private final Set<Part.Type> headed = EnumSet.noneOf(Part.Type.class);
  private final Set<Part.Type> partial = EnumSet.noneOf(Part.Type.class);
  private final Set<String> seen = new HashSet<>();
  private boolean complete = true;

  // The section that is being read.
  private final List<Part> section = new ArrayList<>();
  private final Map<Property, String> values = new LinkedHashMap<>();

  private ProfileText() {}

  static String write(HostProfile profile) {
    StringBuilder text = new StringBuilder(HEADER + "\n");
    if (!profile.isComplete()) {
      text.append("partial values\n");
    }
    for (Part.Type type : Part.Type.values()) {
      Map<Map<Property, String>, StringBuilder> sections = new LinkedHashMap<>();
      for (Part part : Iterables.filter(profile.parts(), each -> each.type() == type)) {
        String at = part.slot().isEmpty() ? "" : "@" + part.slot();
        String word = type == Part.Type.GPU ? part.slot() : NAME.escape(part.name()) + at;
        sections.computeIfAbsent(part.values(), unused -> new StringBuilder()).append(" " + word);
      }
      if (!profile.lists(type)) {
        text.append("\npartial ").append(word(type)).append('\n');
      } else if (sections.isEmpty()) {
        sections.put(Map.of(), new StringBuilder());
      }
      sections.forEach(
          (values, names) -> {
            text.append('\n').append(word(type)).append(names).append('\n');
            values.forEach(
                (key, value) -> text.append("  " + key + " = " + VALUE.escape(value) + "\n"));
          });
    }
    return text.toString();
  }

  private static String word(Part.Type type) {
    return Ascii.toLowerCase(type.name()) + "s";
  }

  static HostProfile parse(String text) {
    checkArgument(text.length() <= MAX_CHARS, "a profile has at most %s characters", MAX_CHARS);
    String document = Pasted.extract(text, FIRST_LINE);
    checkArgument(!document.isEmpty(), "a profile begins with the line \"%s\"", HEADER);
    ProfileText reader = new ProfileText();
    boolean begun = false;
    int number = 0;
    for (String raw : (Iterable<String>) document.lines()::iterator) {
      number++;
      String uncommented = raw.contains("#") ? raw.substring(0, raw.indexOf('#')) : raw;
      String line = CharMatcher.whitespace().trimAndCollapseFrom(uncommented, ' ');
      try {
        if (begun && !line.isEmpty()) {
          reader.read(line);
        } else if (!line.isEmpty()) {
          checkArgument(
              Ascii.equalsIgnoreCase(line, HEADER),
              "this rdmamap reads only \"%s\"; use a newer one",
              HEADER);
          begun = true;
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("line " + number + ": " + e.getMessage(), e);
      }
    }
    reader.endSection();
    checkArgument(
        !reader.headed.isEmpty() || !reader.partial.isEmpty(),
        "the profile has no line that begins with \"devices\" or \"gpus\"");
    reader.headed.removeAll(reader.partial);
    return HostProfile.of(reader.parts, reader.headed, reader.complete);
  }

  private void read(String line) {
    List<String> words = Splitter.on(' ').splitToList(line);
    for (Part.Type type : Part.Type.values()) {
      if (Ascii.equalsIgnoreCase(line, "partial " + word(type))) {
        partial.add(type);
        return;
      } else if (Ascii.equalsIgnoreCase(words.get(0), word(type))) {
        endSection();
        headed.add(type);
        words.stream().skip(1).forEach(word -> section.add(part(type, word)));
        return;
      }
    }
    if (Ascii.equalsIgnoreCase(line, "partial values")) {
      complete = false;
      return;
    }
    Matcher setting = SETTING.matcher(line);
    checkArgument(
        setting.matches(),
        "expected \"devices NAME...\" or \"PROPERTY = VALUE\", not \"%s\"",
        Ascii.truncate(line, 60, "..."));
    checkArgument(!section.isEmpty(), "no device or GPU is named above %s", setting.group(2));
    Property property = Property.parse(setting.group(1), setting.group(2));
    checkArgument(!setting.group(3).isEmpty(), "%s has no value", property);
    checkArgument(
        values.put(property, decode(setting.group(3))) == null, "%s is set twice", property);
  }

  private Part part(Part.Type type, String word) {
    int at = word.indexOf('@');
    boolean gpu = type == Part.Type.GPU;
    String slot = gpu || at >= 0 ? PciAddress.parse(word.substring(at + 1)).toString() : "";
    String name = gpu ? slot : decode(at < 0 ? word : word.substring(0, at));
    checkArgument(seen.add(name), "%s is named twice", name);
    return new Part(type, name, slot, ImmutableMap.of());
  }

  private static String decode(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }

  private void endSection() {
    section.forEach(part -> parts.add(part.with(values)));
    section.clear();
    values.clear();
  }
}
