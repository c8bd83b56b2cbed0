package io.rdmamap.cli.internal.crosscheck;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.capture.Masker;
import io.rdmamap.cli.internal.crosscheck.Comparison.Result;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Compares values with one tool's, and masks what it keeps. Null is a value the tool left out. */
final class Ledger {
  static final String HOST = "host";
  private static final String UNKNOWN = "unknown";

  /** The tools' words for states, where they are not the kernel's. */
  private static final ImmutableMap<String, String> SYNONYMS =
      ImmutableMap.of("initializing", "init", "linkerrorrecover", "linkerrorrecovery");

  private final String tool;
  private final Masker masker;
  private final List<Comparison> entries = new ArrayList<>();

  Ledger(String tool, Masker masker) {
    this.tool = tool;
    this.masker = masker;
  }

  List<Comparison> entries() {
    return entries;
  }

  void skip(Object subject, String why) {
    add(Result.SKIPPED, subject, why);
  }

  void listedOnlyBy(String who, Object subject) {
    add(Result.DIFFERED, subject, "only " + who + " lists it");
  }

  void text(Object subject, String what, Optional<String> ours, @Nullable String theirs) {
    if (theirs != null && !theirs.isEmpty()) {
      String shown = ours.map(masker::name).orElse(UNKNOWN);
      judge(ours.equals(Optional.of(theirs)), subject, what, shown, masker.name(theirs));
    }
  }

  void word(Object subject, String what, Object ours, @Nullable String theirs) {
    if (theirs != null) {
      judge(fold(ours.toString()).equals(fold(theirs)), subject, what, ours, masker.name(theirs));
    }
  }

  void number(Object subject, String what, OptionalInt ours, @Nullable String theirs) {
    text(subject, what, ours.stream().mapToObj(Integer::toString).findAny(), theirs);
  }

  void guid(Object subject, String what, Optional<Guid> ours, @Nullable String theirs) {
    if (theirs == null) {
      return;
    }
    String digits = theirs.replaceFirst("^0x", "").replace(":", "");
    if (!digits.matches("\\p{XDigit}{16}")) {
      skip(subject, what + ": the tool's is not a GUID");
      return;
    }
    Guid parsed = new Guid(Long.parseUnsignedLong(digits, 16));
    String shown = ours.map(guid -> masker.guid(guid).toString()).orElse(UNKNOWN);
    judge(ours.equals(Optional.of(parsed)), subject, what, shown, masker.guid(parsed));
  }

  /** A counter moves, so the tool's value must lie between ours from before it ran and after. */
  void counter(
      PortId port,
      CounterGroup group,
      String name,
      List<CounterSnapshot> beforeAndAfter,
      BigInteger theirs) {
    List<BigInteger> ours =
        beforeAndAfter.stream()
            .flatMap(snapshot -> snapshot.port(port).stream())
            .flatMap(counters -> counters.reading(group, name).value().stream())
            .sorted()
            .toList();
    if (ours.size() < 2) {
      skip(port, name + ": the kernel gives no such file, or it could not be read");
      return;
    }
    BigInteger least = ours.get(0);
    BigInteger most = ours.get(1);
    boolean between = least.compareTo(theirs) <= 0 && theirs.compareTo(most) <= 0;
    judge(between, port, name, least.equals(most) ? least : least + " to " + most, theirs);
  }

  private void judge(boolean same, Object subject, String what, Object ours, Object theirs) {
    add(
        same ? Result.AGREED : Result.DIFFERED,
        subject,
        what + ": " + (same ? theirs : "rdmamap has " + ours + ", " + tool + " has " + theirs));
  }

  private void add(Result result, Object subject, String detail) {
    entries.add(new Comparison(result, tool, masker.name(subject.toString()), detail));
  }

  private static String fold(String word) {
    String folded = Ascii.toLowerCase(CharMatcher.anyOf("_ ").removeFrom(word));
    return SYNONYMS.getOrDefault(folded, folded);
  }
}
