package io.rdmamap.health;

import io.rdmamap.device.PciFunction;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.PciSettings;
import java.util.List;
import java.util.regex.Pattern;

/** Which PCI functions are this host's own to use. */
final class PciUse {
  /** The drivers that hold a function for a guest, or for a program such as DPDK. */
  private static final Pattern HANDING_OVER = Pattern.compile("vfio|pci[-_]stub|pciback|uio");

  private PciUse() {}

  static boolean isHandedOver(PciFunction function) {
    return function.driver().filter(driver -> HANDING_OVER.matcher(driver).find()).isPresent();
  }

  static List<PciFunction> gpus(HostSettings settings) {
    return settings.pciFunctions().stream()
        .filter(each -> each.kind() == PciSettings.Kind.GPU)
        .map(PciSettings::function)
        .filter(gpu -> !isHandedOver(gpu))
        .toList();
  }
}
