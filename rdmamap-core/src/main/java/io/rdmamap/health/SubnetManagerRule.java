package io.rdmamap.health;

import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.List;

/** A link that is up has been configured by a subnet manager. */
final class SubnetManagerRule implements HealthRule {
  private static final String NAME = "subnet-manager";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    for (RdmaPort port : inspection.ports()) {
      if (Inspection.awaitsManager(port)) {
        findings.add(
            Finding.builder(
                    NAME,
                    inspection.wasActive(port.id()) ? Severity.FAILED : inspection.faultOf(port),
                    "the link is up, but no subnet manager has activated the port: "
                        + Words.state(port))
                .portId(port.id())
                .value(port.state().name())
                .limit("ACTIVE")
                .advice(
                    "check with sminfo that a subnet manager, such as opensm, runs on this fabric")
                .build());
      }
    }
    return findings;
  }
}
