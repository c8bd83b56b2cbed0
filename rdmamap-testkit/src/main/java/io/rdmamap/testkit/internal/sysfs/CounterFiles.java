package io.rdmamap.testkit.internal.sysfs;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.UnsignedLongs;
import io.rdmamap.testkit.internal.fs.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The counter files of one port or device. The files are the only state, so captures work too. */
public record CounterFiles(String owner, Node dir, Node oldCmDir, String driver) {
  private static final ImmutableList<String> PLAIN_GROUPS =
      ImmutableList.of("counters", "counters_ext", "hw_counters");

  public long get(String name) {
    OptionalLong value = number(find(name));
    checkState(value.isPresent(), "%s of %s holds no number; set it first", name, owner);
    return value.getAsLong();
  }

  public void set(String name, long value) {
    Node file = find(name);
    String most = Long.toUnsignedString(maximum(file));
    boolean fits = Long.compareUnsigned(value, maximum(file)) <= 0;
    checkArgument(fits, "%s of %s holds at most %s", name, owner, most);
    write(file, value);
  }

  public void advance(String name, long amount) {
    checkArgument(amount >= 0, "cannot advance %s by %s", name, amount);
    add(find(name), get(name), amount);
  }

  /** Advances a counter if this driver has it, and it holds a number. */
  void advanceIfPresent(String path, long amount) {
    Node file = dir.at(path);
    number(file).ifPresent(value -> add(file, value, amount));
  }

  public void countLinkDown() {
    // mlx4 answers for an Ethernet port itself, and fills in nothing but data and packets.
    if (!driver.startsWith("mlx4") || !dir.text("link_layer").equals("Ethernet")) {
      advanceIfPresent("counters/link_downed", 1);
    }
    advanceIfPresent("hw_counters/link_downed", 1);
    advanceIfPresent("hw_counters/SwLinkDown,32", 1);
  }

  public void reset() {
    groups().forEach(group -> numbersIn(group).keySet().forEach(name -> group.put(name, 0)));
  }

  public ImmutableMap<String, Long> hwCounters() {
    return numbersIn(dir.at("hw_counters"));
  }

  private static ImmutableMap<String, Long> numbersIn(Node group) {
    ImmutableMap.Builder<String, Long> values = ImmutableMap.builder();
    for (Node file : group.children()) {
      if (!file.name().equals("lifespan")) {
        number(file).ifPresent(value -> values.put(file.name(), value));
      }
    }
    return values.build();
  }

  /** The directories that a container's view lacks. */
  public List<Node> groups() {
    List<Node> groups = new ArrayList<>();
    PLAIN_GROUPS.forEach(group -> groups.add(dir.at(group)));
    for (String group : CounterNames.CM_GROUPS) {
      groups.add(dir.at(group));
      groups.add(oldCmDir.at(group));
    }
    groups.removeIf(group -> !group.isDirectory());
    return groups;
  }

  private Node find(String name) {
    for (Node group : groups()) {
      boolean plain = PLAIN_GROUPS.contains(group.name());
      String prefix = group.name() + "/";
      String file = name.startsWith(prefix) ? name.substring(prefix.length()) : plain ? name : "";
      if (!file.contains("/") && group.at(file).exists() && !group.at(file).isDirectory()) {
        return group.at(file);
      }
    }
    List<String> names = new ArrayList<>();
    for (Node group : groups()) {
      if (PLAIN_GROUPS.contains(group.name())) {
        group.children().forEach(file -> names.add(file.name()));
      } else {
        names.add(group.name() + "/<message>");
      }
    }
    throw new IllegalArgumentException(owner + " has no counter " + name + "; it has " + names);
  }

  private void add(Node file, long value, long amount) {
    long sum = value + amount;
    boolean overflow = Long.compareUnsigned(sum, value) < 0;
    write(file, overflow ? maximum(file) : UnsignedLongs.min(sum, maximum(file)));
  }

  private long maximum(Node file) {
    int bits =
        switch (file.parent().name()) {
          case "counters" ->
              CounterNames.portCounterBits(
                  file.name(), file.parent().at("unicast_rcv_packets").exists());
          case "hw_counters" -> CounterNames.hwCounterBits(file.name(), driver);
          case "counters_ext" -> 64;
          default -> 63; // CM statistics are printed signed.
        };
    return -1L >>> (64 - bits);
  }

  private static void write(Node file, long value) {
    file.parent().put(file.name(), Long.toUnsignedString(value));
  }

  private static OptionalLong number(Node file) {
    String text = file.text().orElse("");
    try {
      return text.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseUnsignedLong(text));
    } catch (NumberFormatException e) {
      return OptionalLong.empty();
    }
  }
}
