package io.rdmamap.device;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A bond of netdevs. A port above one stays active for as long as any member has a link. */
@AutoValue
public abstract class Bond {
  private static final Set<String> USE_ALL_MEMBERS =
      Set.of("802.3ad", "balance-xor", "balance-rr", "balance-tlb", "balance-alb");

  Bond() {}

  /** Returns a bond; the mode is null if it is not known. */
  public static Bond of(String netdev, @Nullable String mode, Iterable<Member> members) {
    return new AutoValue_Bond(netdev, Optional.ofNullable(mode), ImmutableList.copyOf(members));
  }

  /** The bond's own netdev, such as {@code bond0}. */
  public abstract String netdev();

  /** The mode as the kernel names it, such as {@code 802.3ad} or {@code active-backup}. */
  public abstract Optional<String> mode();

  /** The members, in the natural order of their names. */
  public abstract ImmutableList<Member> members();

  /** Returns whether the mode spreads traffic over all members, so that none should stand by. */
  public final boolean usesAllMembers() {
    return mode().filter(USE_ALL_MEMBERS::contains).isPresent();
  }

  /**
   * Returns the bits per second that the bond can carry: the sum of the active members where the
   * mode uses them all, and else the rate of one. Empty if something that this needs is not known.
   */
  public final OptionalLong capacity() {
    long sum = 0;
    long fastest = 0;
    for (Member member : members()) {
      if (member.state() == MemberState.UNKNOWN
          || (member.state() == MemberState.ACTIVE && member.bitsPerSecond().isEmpty())) {
        return OptionalLong.empty();
      } else if (member.state() == MemberState.ACTIVE) {
        sum += member.bitsPerSecond().getAsLong();
        fastest = Math.max(fastest, member.bitsPerSecond().getAsLong());
      }
    }
    return members().isEmpty() || (mode().isEmpty() && sum != fastest)
        ? OptionalLong.empty()
        : OptionalLong.of(usesAllMembers() ? sum : fastest);
  }

  /** What a member is doing. Later releases may add states. */
  public enum MemberState {
    /** It has a link, and carries traffic. */
    ACTIVE,
    /** It has a link, but is the spare or, in 802.3ad, is not in the active aggregator. */
    STANDBY,
    /** It has no link. */
    DOWN,
    /** Its state could not be read. */
    UNKNOWN
  }

  /** One netdev of a bond. */
  @AutoValue
  public abstract static class Member {
    Member() {}

    /** Returns a member. */
    public static Member of(String netdev, MemberState state, OptionalLong bitsPerSecond) {
      return new AutoValue_Bond_Member(netdev, state, bitsPerSecond);
    }

    /** The netdev's name. */
    public abstract String netdev();

    /** What it is doing. */
    public abstract MemberState state();

    /** Its speed. Empty without a link. */
    public abstract OptionalLong bitsPerSecond();
  }
}
