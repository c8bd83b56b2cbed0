package io.rdmamap.device;

import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * A bond of netdevs. A port above one stays active for as long as any member has a link.
 *
 * @param netdev the bond's own netdev, such as {@code bond0}
 * @param mode the mode as the kernel names it, such as {@code 802.3ad} or {@code active-backup}
 * @param members the members, in the natural order of their names
 */
public record Bond(String netdev, Optional<String> mode, ImmutableList<Member> members) {
  private static final Set<String> USE_ALL_MEMBERS =
      Set.of("802.3ad", "balance-xor", "balance-rr", "balance-tlb", "balance-alb");

  /** Returns whether the mode spreads traffic over all members, so that none should stand by. */
  public boolean usesAllMembers() {
    return mode().filter(USE_ALL_MEMBERS::contains).isPresent();
  }

  /**
   * Returns the bits per second that the bond can carry: the sum of the active members where the
   * mode uses them all, and else the rate of one. Empty if something that this needs is not known.
   */
  public OptionalLong capacity() {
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

  /**
   * One netdev of a bond.
   *
   * @param netdev the netdev's name
   * @param state what it is doing
   * @param bitsPerSecond its speed. Empty without a link.
   */
  public record Member(String netdev, MemberState state, OptionalLong bitsPerSecond) {}
}
