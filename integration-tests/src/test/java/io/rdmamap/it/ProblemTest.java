package io.rdmamap.it;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Sets;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.Problem.Aspect;
import io.rdmamap.device.Problem.Kind;
import io.rdmamap.device.RdmaException;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.QpState;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A problem tells a program why, where and what. */
class ProblemTest {
  private static final String DEVICE = "/sys/class/infiniband/mlx5_0/";
  private static final PortId PORT = new PortId("mlx5_0", 1);

  @AutoClose
  private final FakeHost fake =
      FakeHost.builder().mlx5Roce("mlx5_0", "eth0").mlx5("mlx5_1").build();

  @ParameterizedTest
  @CsvSource({
    "ports, PERMISSION_DENIED, DENIED, PORTS, ,",
    "node_guid, IO_ERROR, FAILED, IDENTITY, ,",
    "fw_ver, NOT_SUPPORTED, UNSUPPORTED, DESCRIPTION, ,",
    "device/numa_node, INVALID_ARGUMENT, FAILED, PCI, ,",
    "ports/1/state, NO_SUCH_DEVICE, VANISHED, STATE, 1,",
    "ports/1/rate, TIMED_OUT, TIMED_OUT, RATE, 1,",
    "ports/1/gid_attrs/types/1, IO_ERROR, FAILED, GIDS, 1, 1",
    "ports/1/counters/symbol_error, TIMED_OUT, TIMED_OUT, COUNTERS, 1, counters/symbol_error",
  })
  void isClassified(String file, Fault fault, Kind kind, Aspect aspect, Integer port, String item) {
    fake.fail(DEVICE + file, fault);
    Problem problem =
        getOnlyElement(
            Sets.union(
                Set.copyOf(fake.host().inventory().problems()),
                Set.copyOf(fake.host().counters().problems())));
    assertThat(problem.kind()).isEqualTo(kind);
    assertThat(problem.aspect()).isEqualTo(aspect);
    assertThat(problem.device()).hasValue("mlx5_0");
    assertThat(problem.portId().map(PortId::number)).isEqualTo(Optional.ofNullable(port));
    assertThat(problem.item()).isEqualTo(Optional.ofNullable(item));
    assertThat(problem).isEqualTo(Problem.of(problem.path(), problem.message()));
  }

  @Test
  void nonsenseIsMalformed() {
    fake.file(DEVICE + "ports/1/rate", "fast\n");
    assertThat(getOnlyElement(fake.host().inventory().problems()).kind()).isEqualTo(Kind.MALFORMED);
  }

  @Test
  void inventorySaysWhatItLacks() {
    assertThat(fake.host().inventory().isComplete()).isTrue();
    Inventory inventory = fake.fail(DEVICE + "ports", Fault.PERMISSION_DENIED).host().inventory();
    assertThat(inventory.isComplete()).isFalse();
    assertThat(inventory.lacks(PORT, Aspect.STATE)).isTrue();
    assertThat(inventory.lacks("mlx5_0", Aspect.IDENTITY)).isFalse();
    assertThat(inventory.lacks("mlx5_1", Aspect.STATE)).isFalse();
    assertThat(inventory.lacksPorts(DeviceFilter.all())).isTrue();
    assertThat(inventory.lacksPorts(DeviceFilter.except("mlx5_0"))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"2, 3", "mlx5_0/1, 3", "mlx5_1/2, 2"})
  void portsThatAreDeniedAreNotMissing(String expected, int status, @TempDir Path folder) {
    FakeConnections.on(fake)
        .connect(fake.port("mlx5_0", 1), Owner.process(7, "a"), "192.0.2.1:1", "192.0.2.7:2");
    fake.fail(DEVICE + "ports", Fault.PERMISSION_DENIED);
    Path file = folder.resolve("capture");
    Capture.builder(fake.host()).section(RdmaNetlink.captureSection()).take().writeTo(file);
    Outcome doctor =
        Outcome.ofRdmamap("doctor", "--root", file.toString(), "--expect-ports", expected);
    assertThat(doctor.err()).contains("ports: cannot list: permission denied");
    assertThat(doctor.status()).isEqualTo(status);
  }

  @Test
  void lookUpsCanTellWhatTheyLacked() {
    try (FakeHost node = FakeHost.of(HostPreset.GPU_NODE)) {
      List<PciFunction> gpus = Answer.of(node.host(), RdmaHost::gpus).requireComplete();
      node.fail("/sys/bus/pci/devices/" + gpus.get(0).address() + "/class", Fault.IO_ERROR);
      var fewer = Answer.of(node.host(), RdmaHost::gpus);
      assertThat(fewer.value()).hasSize(7);
      assertThat(getOnlyElement(fewer.problems()).aspect()).isEqualTo(Aspect.PCI);
      assertThrows(RdmaException.class, fewer::requireComplete);
    }
    assertThat(Answer.of(fake.host(), host -> host.portsOf("lo")).requireComplete()).isEmpty();
    fake.fail(DEVICE + "ports", Fault.PERMISSION_DENIED);
    var none = Answer.of(fake.host(), host -> host.portsOf("eth0"));
    assertThat(none.value()).isEmpty();
    assertThat(getOnlyElement(none.problems()).affects(PORT, Aspect.NETDEVS)).isTrue();
  }

  @Test
  void openNamesShareAVisibleBase() {
    assertThat(
            Stream.of(PortState.ACTIVE, PhysicalState.LINK_UP, QpState.RTS).map(Object::toString))
        .containsExactly("ACTIVE", "LinkUp", "RTS");
  }
}
