package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.it.kernel.guest.Caller;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.support.cli.Outcome;
import org.junit.jupiter.api.Test;

/** What the other kernel tests take for granted. */
class GuestTest {
  @Test
  void nobodyHasNoPrivileges() {
    assertThat(Caller.NOBODY.sh("grep CapEff /proc/self/status")).endsWith("0000000000000000\n");
  }

  @Test
  void namespaceHasItsOwnSysfs(Guest guest) {
    assertThat(guest.namespace("pod").sh("ls /sys/class/net")).doesNotContain("veth0");
  }

  @Test
  void rpingConnects(Guest guest) {
    guest.rpingServer("192.0.2.1", 7174);
    Guest.rping("192.0.2.1", 7174, 1);
    guest.rpingClient("192.0.2.1", 7174);
    assertThat(Guest.rdma("resource show qp").findValuesAsText("type")).contains("RC");
  }

  @Test
  void commandRunsInANewJvm() {
    assertThat(Caller.NOBODY.rdmamap("list", "--json").json())
        .isEqualTo(Outcome.ofRdmamap("list", "--json").json());
  }
}
