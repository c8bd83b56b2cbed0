package io.rdmamap.netlink.qos;

import io.rdmamap.health.Inspection;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.health.Words;
import io.rdmamap.qos.NetdevQos;
import java.util.List;
import java.util.OptionalInt;

/**
 * A link uses one kind of flow control: with both set, which one is in force is the driver's whim.
 */
final class PauseAndPfcRule extends QosRule {
  PauseAndPfcRule() {
    super("pause-and-pfc", OptionalInt.empty());
  }

  @Override
  void check(List<Outlet> outlets, Inspection inspection, Findings findings) {
    for (Outlet outlet : outlets) {
      NetdevQos.GlobalPause pause = outlet.netdev().globalPause().orElse(null);
      boolean pfcKnown = outlet.netdev().pfcPriorities().isPresent();
      if (pause == NetdevQos.GlobalPause.OFF || (pfcKnown && outlet.pfc().isEmpty())) {
        continue;
      }
      if (!pfcKnown) {
        findings.lackPfc(outlet);
      } else if (pause == null) {
        findings.lack(outlet, "the driver does not show global pause");
      } else {
        findings.add(
            outlet,
            Severity.DEGRADED,
            outlet.name()
                + " has PFC on priority "
                + Words.some(outlet.pfc(), ",")
                + " and global pause too, so a pause may stop every priority, or PFC not work",
            "keep one of them; for PFC, run: ethtool -A "
                + outlet.word()
                + " autoneg off rx off tx off");
      }
    }
  }
}
