package io.rdmamap.internal.device;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.Bond;
import io.rdmamap.device.Bond.MemberState;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads bonds of netdevs. */
final class BondReader {
  private final NetClass net;

  BondReader(NetClass net) {
    this.net = net;
  }

  /** Returns the name of the bond that a netdev is, or is a member of. */
  @Nullable String bondOf(String netdev) {
    Dir dir = net.dir(netdev);
    if (dir == null || dir.has("bonding")) {
      return dir == null ? null : netdev;
    }
    String name = dir.linkName("master");
    Dir master = name == null ? null : net.dir(name);
    return master != null && master.has("bonding") ? name : null;
  }

  Bond read(String name) {
    Dir dir = net.dir(name);
    Dir settings = dir == null ? null : dir.child("bonding");
    // A name and its number, as in "802.3ad 4".
    String mode = settings == null ? null : settings.text("mode");
    List<Bond.Member> members = new ArrayList<>();
    for (String member : net.lowers(name)) {
      members.add(member(member, net.dir(member)));
    }
    return new Bond(
        name,
        mode == null ? Optional.empty() : Optional.of(mode.split(" ", 2)[0]),
        ImmutableList.copyOf(members));
  }

  private static Bond.Member member(String name, @Nullable Dir dir) {
    MemberState state = dir == null ? MemberState.UNKNOWN : state(dir);
    // Without a link the read fails, or gives -1.
    String speed = dir == null || state == MemberState.DOWN ? null : dir.text("speed");
    int megabits = speed == null ? -1 : Text.index(speed);
    return new Bond.Member(
        name, state, megabits <= 0 ? OptionalLong.empty() : OptionalLong.of(megabits * 1_000_000L));
  }

  /** A bond that does not monitor its links calls every member up, so the netdev is asked too. */
  private static MemberState state(Dir member) {
    Dir slave = member.child("bonding_slave");
    String monitored = slave == null ? null : slave.text("mii_status");
    String own = member.text("operstate");
    if ("down".equals(own)
        || "lowerlayerdown".equals(own)
        || (monitored != null && !monitored.equals("up"))) {
      return MemberState.DOWN;
    } else if (monitored == null && !"up".equals(own)) {
      return MemberState.UNKNOWN;
    }
    return slave != null && "backup".equals(slave.text("state"))
        ? MemberState.STANDBY
        : MemberState.ACTIVE;
  }
}
