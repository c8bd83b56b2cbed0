package io.rdmamap.health;

import static java.util.Comparator.naturalOrder;

import io.rdmamap.device.LinkRate;
import io.rdmamap.device.NaturalOrder;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.List;
import java.util.Optional;

/** The properties in which rails should agree. */
final class RailRules {
  private RailRules() {}

  static List<HealthRule> all() {
    return List.of(new Mtu(), new Firmware());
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
      return device
          .model()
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
