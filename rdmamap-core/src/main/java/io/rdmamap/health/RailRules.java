package io.rdmamap.health;

import static java.util.Comparator.naturalOrder;

import com.google.common.collect.Multiset;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.NaturalOrder;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.board.Boards;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The properties in which rails should agree. */
final class RailRules {
  private RailRules() {}

  static List<HealthRule> all() {
    return List.of(new Rate(), new Mtu(), new Firmware());
  }

  private static final class Rate extends RailRule<Long> {
    Rate() {
      super("rail-rate", "rate", "a job runs at the pace of its slowest rail", naturalOrder());
    }

    @Override
    Optional<Rail<Long>> read(RdmaDevice device, RdmaPort port, Inspection inspection) {
      // Where the user has said what is fast enough, the rule on that decides.
      if (port.role() == PortRole.SOFTWARE
          || PortCount.hasMadeUpRate(port)
          || inspection.expected().bitsPerSecond().isPresent()) {
        return Optional.empty();
      }
      // A filter can name ports of any class, and then only a model shows that two are alike.
      Optional<String> board = inspection.board(device);
      Object kind =
          board.isEmpty() && inspection.isNarrowed()
              ? port.id()
              : List.of(port.role(), port.linkLayer(), board);
      return port.rate().map(rate -> new Rail<>(device, port, kind, rate.bitsPerSecond()));
    }

    @Override
    String words(Long value) {
      return Words.rate(value);
    }

    /** A slow majority is at fault if it takes the fast rails to make the set whole. */
    @Override
    Long usual(Multiset<Long> values) {
      Long most = super.usual(values);
      return Boards.isWholeSet(values.size()) && !Boards.isWholeSet(values.count(most))
          ? Collections.max(values)
          : most;
    }

    @Override
    boolean isHarmless(Long value, Long usual) {
      return value > usual;
    }

    @Override
    String advice(Rail<Long> odd, Rail<Long> usual, Inspection inspection) {
      if (isHarmless(odd.value(), usual.value())) {
        return "if the others should be as fast, check their cables' rating and their switch ports";
      }
      PortId id = odd.port().id();
      return "check the cable's rating and the switch port's speed, then retrain the link: "
          + (odd.port().linkLayer().equals(LinkLayer.ETHERNET)
              ? "ethtool -r " + Words.netdev(odd.port())
              : "ibportstate -C %s -P %s -D 0 %2$s reset"
                  .formatted(Words.shell(id.device()), id.number()));
    }
  }

  private static final class Mtu extends RailRule<Integer> {
    private static final int ROOM_FOR_HEADERS = 104;

    Mtu() {
      super(
          "rail-mtu",
          "RDMA MTU",
          "two ends that differ take the smaller, or drop packets",
          naturalOrder());
    }

    @Override
    Optional<Rail<Integer>> read(RdmaDevice device, RdmaPort port, Inspection inspection) {
      Object kind =
          List.of(
              port.role(),
              port.rate()
                  .filter(rate -> port.role() != PortRole.SOFTWARE)
                  .map(LinkRate::bitsPerSecond));
      return port.derivedMtu().stream()
          .mapToObj(mtu -> new Rail<>(device, port, kind, mtu))
          .findFirst();
    }

    @Override
    String advice(Rail<Integer> odd, Rail<Integer> usual, Inspection inspection) {
      int mtu =
          SettingsRule.settingsIn(inspection.evidence()).netdevsOf(usual.port()).stream()
              .flatMapToInt(netdev -> netdev.mtu().stream())
              .findFirst()
              .orElse(usual.value() + ROOM_FOR_HEADERS);
      return "ip link set " + Words.netdev(odd.port()) + " mtu " + mtu;
    }
  }

  private static final class Firmware extends RailRule<String> {
    Firmware() {
      super(
          "rail-firmware",
          "firmware",
          "equal boards then differ in faults and defaults",
          NaturalOrder.INSTANCE);
    }

    @Override
    Optional<Rail<String>> read(RdmaDevice device, RdmaPort port, Inspection inspection) {
      return Boards.own(device)
          .flatMap(board -> device.firmwareVersion().map(v -> new Rail<>(device, port, board, v)));
    }

    @Override
    Optional<String> whyUnread() {
      return Optional.of("no firmware version, or no board or PCI ID, is shown");
    }

    @Override
    String advice(Rail<String> odd, Rail<String> usual, Inspection inspection) {
      return "with the image of %s: devlink dev flash pci/%s file IMAGE, then reset the adapter"
          .formatted(usual.value(), Words.address(odd.device()));
    }
  }
}
