package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.kernel.guest.SimHca;
import io.rdmamap.support.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command for owners of real hardware, with the real ibstat, rdma and perfquery. */
class CrossCheckKernelTest {
  @Test
  void allThreeToolsAgreeAndNothingIsResetOrShown(Guest guest, @TempDir Path folder)
      throws IOException {
    SimHca hca = guest.simhca();
    hca.set(1, "symbol_error", 7);
    hca.set(2, "port_xmit_data", 5_000_000_000L);
    Path file = folder.resolve("host.capture");

    String report =
        Outcome.ofRdmamap("cross-check", "--device", SimHca.DEVICE, "--verbose", file.toString())
            .text();

    assertThat(report).containsMatch("AGREED +ibstat +simhca0/2 +LID: 2\n");
    assertThat(report).containsMatch("AGREED +rdma +simhca0 +node GUID: ");
    assertThat(report).containsMatch("AGREED +perfquery +simhca0/1 +symbol_error: 7\n");
    assertThat(report).containsMatch("AGREED +perfquery +simhca0/2 +port_xmit_data: 500\\d{7}\n");
    assertThat((report + Files.readString(file)).replace(":", ""))
        .doesNotContain(Long.toHexString(SimHca.NODE_GUID >> 8));
    assertThat(
            Files.readString(
                Path.of("/sys/class/infiniband/simhca0/ports/1/counters/symbol_error")))
        .isEqualTo("7\n");
  }
}
