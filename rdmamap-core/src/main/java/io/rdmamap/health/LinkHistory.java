package io.rdmamap.health;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.health.Rise;
import io.rdmamap.settings.HostSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What earlier checks saw of a host's links. With it a policy notices a flap between two checks,
 * keeps the node suspect after the link has come back, and holds each limit on a counter over the
 * limit's own window, however often the host is checked.
 *
 * <pre>{@code
 * Evidence evidence = policy.gather(host);
 * history = history.after(evidence, Instant.now(), Duration.ofHours(1));
 * HealthReport report = policy.judge(evidence.with(LinkHistory.class, history));
 * }</pre>
 *
 * <p>A link has flapped if it has left the active state, if its driver has counted a fall, if its
 * adapter has gone and come back, or if its netdev or a member of its bond has lost the carrier,
 * which some changes of settings also cause. An adapter that was in use and stays away is a fault
 * until the next boot. Immutable; {@code RdmaJson} saves and reads it.
 *
 * @param bootId the boot to which the counts belong; see {@link HostSettings#bootId()}
 * @param links the ports that have been seen, in order
 */
public record LinkHistory(Optional<String> bootId, ImmutableList<Link> links) {
  /** Returns the history before the first check. */
  public static LinkHistory empty() {
    return of(null, List.of());
  }

  /** Returns a history that was saved. */
  public static LinkHistory of(@Nullable String bootId, Iterable<Link> links) {
    return new LinkHistory(Optional.ofNullable(bootId), ImmutableList.copyOf(links));
  }

  /**
   * Returns this history with what some evidence shows, which must be newer than any that it has
   * had. An earlier moment in the evidence serves only for ports of which this history knows
   * nothing.
   *
   * @param memory how long a link must go without a flap before its flaps are forgotten
   */
  public LinkHistory after(Evidence evidence, Instant now, Duration memory) {
    return after(evidence, now, now, memory);
  }

  /**
   * As {@link #after(Evidence, Instant, Duration)}, for checks that may overlap. Where another has
   * seen a link since this one {@code began}, a lower count is taken to be older, and no reset.
   */
  public LinkHistory after(Evidence evidence, Instant began, Instant now, Duration memory) {
    checkArgument(!memory.isNegative(), "a time to remember is not negative: %s", memory);
    Optional<String> boot = evidence.settings().bootId();
    boolean rebooted = boot.isPresent() && bootId().isPresent() && !boot.equals(bootId());
    Map<PortId, Link> links = new TreeMap<>();
    for (Link link : links()) {
      Optional<Duration> age = link.lastFlap().map(at -> Duration.between(at, now));
      Link kept = rebooted ? Link.unseen(link.portId()) : link;
      if (age.isPresent() && age.get().compareTo(memory) <= 0) {
        links.put(link.portId(), kept.withFlaps(link.flaps(), link.lastFlap()));
      } else if (!rebooted) {
        links.put(link.portId(), kept.withFlaps(0, Optional.empty()));
      }
    }
    // The earlier moment may be older than what is known, and would then be counted again.
    Map<PortId, Link> known =
        Map.copyOf(Maps.filterValues(links, link -> !link.counts().isEmpty() || link.active()));
    Instant then = now.minus(evidence.delta().map(CounterDelta::elapsed).orElse(Duration.ZERO));
    Instant start = began.isBefore(then) ? began : then;
    evidence.earlier().ifPresent(look -> new LinkStep(look, start, start, false).applyTo(links));
    links.putAll(known);
    new LinkStep(evidence, began, now, boot.isPresent() && boot.equals(bootId())).applyTo(links);
    return of(boot.or(this::bootId).orElse(null), links.values());
  }

  /**
   * One port's part of a history.
   *
   * @param active whether it was active when it was last seen
   * @param counts the totals against which the next check is held; their names may change
   * @param flaps how many flaps are remembered
   * @param lastFlap the time of the check that noticed the last of them
   * @param lastSeen the time of the last check that saw the port
   * @param rises those within the last hour, or the longest window of a limit, by counter and time
   */
  @SuppressWarnings("exports") // The rises are only for saving.
  public record Link(
      PortId portId,
      boolean active,
      Map<String, Long> counts,
      long flaps,
      Optional<Instant> lastFlap,
      Optional<Instant> lastSeen,
      List<Rise> rises) {
    /** Copies the collections. */
    public Link {
      counts = ImmutableMap.copyOf(counts);
      rises = ImmutableList.copyOf(rises);
    }

    static Link unseen(PortId port) {
      return new Link(port, false, Map.of(), 0, Optional.empty(), Optional.empty(), List.of());
    }

    Link with(PortId port, boolean isActive, Map<String, Long> totals) {
      return new Link(port, isActive, totals, flaps, lastFlap, lastSeen, rises);
    }

    Link withFlaps(long count, Optional<Instant> last) {
      return new Link(portId, active, counts, count, last, lastSeen, rises);
    }
  }
}
