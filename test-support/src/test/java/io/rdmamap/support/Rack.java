package io.rdmamap.support;

import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthReport;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.util.List;

/** A small GPU server whose PCI addresses the tests can name. */
public final class Rack {
  public static final String SWITCH = "0000:21:00.0";
  public static final String GPU = "0000:41:00.0";

  private Rack() {}

  /** One GPU and the rails {@code r0} and up, at {@link #adapter}, behind one switch. */
  public static FakeHost.Builder of(DeviceProfile profile, int rails) {
    FakeHost.Builder host =
        FakeHost.builder()
            .pciSwitch("plx", p -> p.address(SWITCH))
            .gpu(p -> p.address(GPU).behind("plx"));
    for (int i = 0; i < rails; i++) {
      int n = i;
      host.device(
          profile,
          "r" + n,
          d -> d.netdevs("net" + n).gidSlots(8).pci(p -> p.address(adapter(n)).behind("plx")));
    }
    return host;
  }

  public static String adapter(int rail) {
    return "0000:5" + rail + ":00.0";
  }

  /** Returns "SEVERITY device" for each finding of a rule. */
  public static List<String> found(HealthReport report, String rule) {
    return report.findingsOfRule(rule).stream()
        .map(f -> (f.severity() + " " + f.device().orElse("")).strip())
        .toList();
  }

  public static String text(HealthReport report, String rule) {
    Finding finding = report.findingsOfRule(rule).get(0);
    return finding.message() + "\n" + finding.advice().orElseThrow();
  }
}
