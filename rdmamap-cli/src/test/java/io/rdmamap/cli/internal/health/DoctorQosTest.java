package io.rdmamap.cli.internal.health;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Verdict;
import io.rdmamap.netlink.qos.QosRules;
import io.rdmamap.support.Hosts;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.qos.FakeQos;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** How {@code doctor} judges the traffic class of a job. */
class DoctorQosTest {

  private final FakeHost fake = Hosts.roceRails(4).build();
  private final FakeQos qos = FakeQos.on(fake);

  @AfterEach
  void close() {
    fake.close();
  }

  private void cmClass(int value) {
    fake.devices().forEach(device -> qos.cmTrafficClass(device.port(1), value));
  }

  @Test
  void aJobsOwnClassIsFollowed() {
    cmClass(106);
    HealthPolicy.Builder job = HealthPolicy.installed().toBuilder();
    QosRules.forTrafficClass(0).forEach(job::add);
    assertThat(job.build().examine(fake.host()).verdict()).isEqualTo(Verdict.DEGRADED);
    assertThat(doctorFor("0").status()).isEqualTo(1);
    assertThat(doctorFor("106").status()).isEqualTo(0);
  }

  private static Outcome doctorFor(String trafficClass) {
    return Outcome.ofRdmamap(
        "doctor", "--simulate", "roce-server", "--traffic-class", trafficClass);
  }
}
