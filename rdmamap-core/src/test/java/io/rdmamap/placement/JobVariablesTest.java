package io.rdmamap.placement;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaException;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobVariablesTest {
  private FakeHost fake;

  @AfterEach
  void close() {
    fake.close();
  }

  private Map<String, String> variables(Endpoints endpoints, String... ports) {
    return JobVariables.of(
        Stream.of(ports).map(PortId::parse).toList(), fake.host().rails(), endpoints);
  }

  private String refusal(Endpoints endpoints, String... ports) {
    return assertThrows(RdmaException.class, () -> variables(endpoints, ports)).getMessage();
  }

  @ParameterizedTest
  @CsvSource({
    "mlx5_3/1, it is not active",
    "mlx5_33/1, there is no such port",
    "mlx5_bond_0/1, it is no rail",
    "'a,b/1', cannot hold its name"
  })
  void aPortThatCannotBeGivenIsRefusedAloneAndAmongOthers(String port, String cause) {
    fake = FakeHost.of(HostPreset.GPU_NODE);
    fake.port("mlx5_3", 1).linkDown();
    fake.device("mlx5_4").rename("a,b");

    assertThat(refusal(fake.host().endpoints(), port)).contains(cause);
    assertThat(refusal(fake.host().endpoints(), "mlx5_0/1", port)).contains(port + ": ");
    assertThat(refusal(fake.host().endpoints())).isEqualTo("the job has no port");
  }

  @Test
  void theChosenSubnetIsKeptOrRefused() {
    fake =
        FakeHost.builder()
            .mlx5Roce("a", "eth0")
            .mlx5Roce("b", "eth1")
            .addresses("eth0", "192.0.2.1", "198.51.100.1")
            .addresses("eth1", "2001:db8::2", "192.0.2.2", "198.51.100.2")
            .build();
    Endpoints any = fake.host().endpoints();
    Endpoints second = any.inSubnet(Subnet.parse("198.51.100.0/24"));

    assertThat(variables(second, "a/1")).containsEntry("NCCL_IB_GID_INDEX", "5");
    assertThat(refusal(second, "a/1", "b/1")).contains("{a/1=5, b/1=7}");
    assertThat(refusal(any.inSubnet(Subnet.parse("203.0.113.0/24")), "a/1"))
        .contains("none of its GIDs");
    assertThat(variables(any, "a/1", "b/1"))
        .containsExactly("NCCL_IB_HCA", "=a:1,b:1", "UCX_NET_DEVICES", "a:1,b:1");
  }
}
