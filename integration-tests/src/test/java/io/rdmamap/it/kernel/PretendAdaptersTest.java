package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;

import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.kernel.guest.SimHca;
import io.rdmamap.it.kernel.guest.SimHca.Command;
import org.junit.jupiter.api.Test;

/** What other kernel tests take for granted of the pretend drivers, shown by rdma-core's tools. */
class PretendAdaptersTest {
  private static final String ERRORS =
      "/sys/class/infiniband/simhca0/ports/1/counters/symbol_error";

  @Test
  void commandsAreCountedFailedAndHung(Guest guest) {
    SimHca hca = guest.simhca();
    hca.set(1, "symbol_error", 7);
    assertThat(ROOT.sh("perfquery -C simhca0 -P 1")).containsMatch("SymbolErrorCounter:\\.+7\n");

    hca.fail(Command.PMA);
    assertThat(ROOT.sh("cat " + ERRORS + " 2>&1 || true")).contains("Invalid argument");
    hca.fail();

    hca.resetCounts();
    hca.hang(Command.PMA);
    Process reader = guest.start(ROOT, "cat", ERRORS);
    await("the read to reach the driver", () -> hca.count(Command.PMA) == 1);
    assertThat(reader.isAlive()).isTrue();
    hca.release();
    assertThat(reader.onExit().join().exitValue()).isEqualTo(0);
  }

  @Test
  void opensmBringsUpTheSubnet(Guest guest) {
    guest.simhca().startSubnetManager();
    assertThat(ROOT.sh("saquery -C simhca0 -P 2 | grep -c 'NodeRecord dump'")).isEqualTo("2\n");
  }

  @Test
  void priorityStatisticsFollowDcb(Guest guest) {
    guest.simeth().set("rx_prio3_pause", 42);
    assertThat(ROOT.sh("dcb pfc set dev simeth0 prio-pfc 3:on; ethtool -S simeth0"))
        .contains("rx_prio3_pause: 42\n");
  }
}
