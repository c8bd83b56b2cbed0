package io.rdmamap.netlink.cable;

import static java.util.Objects.requireNonNull;

import io.rdmamap.cable.BitErrors;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Fec;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.health.Words;
import io.rdmamap.netlink.cable.CableRule.Subject;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** Repairs are normal on a PAM4 link. Too many, or any error that gets through, are not. */
final class FecChecks {
  /** The most that IEEE 802.3 specifies for RS(544,514), and for the RS(528,514) of 25G. */
  private static final double MOST_FOR_PAM4 = 2.4e-4;

  private static final double MOST_FOR_NRZ = 5e-5;
  private static final long SLOWEST_PAM4 = 50_000_000_000L;

  private FecChecks() {}

  static void uncorrectable(Subject subject) {
    errorsOf(subject).ifPresent(errors -> uncorrectable(subject, errors));
  }

  private static void uncorrectable(Subject subject, BitErrors errors) {
    Fec rise = errors.rise();
    // For its newest codes mlx5 counts no blocks, but still the symbols that they left wrong.
    boolean byBlocks = rise.uncorrectableBlocks().isPresent();
    OptionalLong count = byBlocks ? rise.uncorrectableBlocks() : rise.symbolErrors();
    if (rise.mode().equals(Optional.of("Off"))) {
      subject.skip("FEC is off");
    } else if (count.isEmpty()) {
      subject.skip("uncorrectable blocks are not counted, or the count was reset");
    } else if (count.getAsLong() > 0) {
      String value =
          Words.count(count.getAsLong(), byBlocks ? "uncorrectable block" : "uncorrected symbol");
      Optional<String> lane =
          rise.lanes().stream()
              .filter(each -> each.uncorrectableBlocks().orElse(0) > 0)
              .max(Comparator.comparingLong(each -> each.uncorrectableBlocks().orElse(0)))
              .map(each -> ", most on lane " + each.lane())
              .or(() -> errors.worstLane().map(worst -> ", with most repairs on lane " + worst));
      subject
          .reportCable(
              Severity.DEGRADED,
              value
                  + " in "
                  + Words.time(errors.elapsed())
                  + " while the link stayed up"
                  + lane.orElse("")
                  + ", so packets are being lost")
          .value(value)
          .limit("0")
          .advice(advice(subject.cable()));
    }
  }

  static void rawRatio(Subject subject) {
    errorsOf(subject).ifPresent(errors -> rawRatio(subject, errors));
  }

  private static void rawRatio(Subject subject, BitErrors errors) {
    if (errors.rawRatio().isEmpty()) {
      subject.skip("repairs are not counted, their count was reset, or the speed is unknown");
    } else if (errors.worstRawRatio().orElseThrow() > BitErrors.RAW_LIMIT) {
      double whole = errors.rawRatio().getAsDouble();
      double most =
          subject.cable().bitsPerSecond().orElse(SLOWEST_PAM4) < SLOWEST_PAM4
              ? MOST_FOR_NRZ
              : MOST_FOR_PAM4;
      boolean fails = whole > most;
      String limit = ratio(fails ? most : BitErrors.RAW_LIMIT);
      String lane =
          errors
              .worstLane()
              .map(
                  worst ->
                      ", and "
                          + ratio(requireNonNull(errors.rawRatioByLane().get(worst)))
                          + " on lane "
                          + worst)
              .orElse("");
      subject
          .reportCable(
              fails ? Severity.FAILED : Severity.DEGRADED,
              "the raw bit error ratio is "
                  + ratio(whole)
                  + lane
                  + ", over "
                  + (fails ? "the " + limit + " that FEC is made for" : "the limit of " + limit))
          .value(ratio(fails ? whole : errors.worstRawRatio().orElseThrow()))
          .limit(limit)
          .advice(advice(subject.cable()));
    }
  }

  /** A link that fell is for the rules on state and flaps. */
  private static Optional<BitErrors> errorsOf(Subject subject) {
    Optional<BitErrors> errors =
        subject.before().flatMap(before -> subject.now().since(before, subject.cable()));
    if (subject.cable().fec().isEmpty()) {
      subject.lack("fec");
    } else if (errors.isEmpty()) {
      subject.skip("it has no earlier counts, or no time has passed");
    } else if (!errors.get().stayedUp()) {
      subject.skip("the link was not up throughout");
    }
    return errors.filter(BitErrors::stayedUp);
  }

  private static String advice(Cable cable) {
    return cable.module().filter(Transceiver::copper).isPresent()
        ? "reseat the cable at both ends and ease any tight bend; if that does not help, replace it"
        : "clean and reseat the connectors at both ends; if that does not help, replace the cable,"
            + " then the far module, then this one";
  }

  private static String ratio(double ratio) {
    return String.format(Locale.ROOT, "%.1e", ratio).replace("e-0", "e-");
  }
}
