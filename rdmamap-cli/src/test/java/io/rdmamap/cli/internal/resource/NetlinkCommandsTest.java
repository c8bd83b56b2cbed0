package io.rdmamap.cli.internal.resource;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rdmamap.RdmaDevices;
import io.rdmamap.cli.Main;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class NetlinkCommandsTest {
  private record Result(int status, String out, String err) {
    JsonNode json() throws IOException {
      return new ObjectMapper().readTree(out);
    }
  }

  private final FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER);
  private final FakeConnections connections = FakeConnections.on(fake);

  @AfterEach
  void nothingLeaks() {
    assertThat(connections.openSockets()).isEqualTo(0);
    fake.close();
  }

  private Result run(String line) {
    return run(fake, line);
  }

  private static Result run(FakeHost host, String line) {
    var out = new StringWriter();
    var err = new StringWriter();
    try (var unused = RdmaDevices.override(host.host())) {
      int status = Main.run(new PrintWriter(out), new PrintWriter(err), line.split(" "));
      return new Result(status, out.toString(), err.toString());
    }
  }

  private List<String> column(String line, String list, String key) throws IOException {
    return run(line + " --json").json().get(list).findValuesAsText(key);
  }

  @Test
  void connectionsIsATableAsNarrowAsItsContent() {
    assertThat(run("connections").out())
        .isEqualTo(
            """
            PROTO  DEVICE         NETDEV    LOCAL                PEER                 STATE    QP  PROCESS
            tcp    mlx5_0/1       eth0.100  198.51.100.1:4420    *                    LISTEN    -  [nvmet_rdma]
            tcp    mlx5_0,mlx5_1  -         [::]:18515           *                    LISTEN    -  4211/java
            tcp    mlx5_0/1       eth0.100  198.51.100.1:4420    198.51.100.21:50112  CONNECT  17  [nvmet_rdma]
            tcp    mlx5_0/1       eth0      [2001:db8::1]:18515  [2001:db8::7]:38204  CONNECT  18  4211/java
            tcp    mlx5_1/1       eth1      203.0.113.1:41866    203.0.113.9:18515    CONNECT  17  4211/java
            """);
  }

  @Test
  void jsonHasEveryKeyWithNullForWhatIsUnknown() throws IOException {
    JsonNode all = run("connections --json").json().get("connections");
    assertThat(all.get(3).toString().replace('"', '\''))
        .isEqualTo(
            "{'device':'mlx5_0','devices':['mlx5_0'],'port':1,'netdev':'eth0','id':4,'state':'CONNECT','portSpace':'TCP',"
                + "'source':'[2001:db8::1]:18515','destination':'[2001:db8::7]:38204','qpNumber':18,'qpType':'RC',"
                + "'pid':4211,'threadId':4236,'command':'java','kernelModule':null}");
    for (String key : List.of("port", "destination", "qpNumber")) {
      assertWithMessage(key).that(all.get(1).get(key).isNull()).isTrue();
    }
  }

  @Test
  void aWildcardListenerIsShownOnceOrOnEachDevice() throws IOException {
    String java = "connections -s listen -p java";
    assertThat(column(java, "connections", "device")).containsExactly("mlx5_0", "mlx5_1");
    assertThat(run(java + " --merge --json").json().at("/connections/0/devices")).hasSize(2);
    assertThat(run(java).out().lines().count()).isEqualTo(2);
    assertThat(run(java + " --no-merge").out().lines().count()).isEqualTo(3);
  }

  @Test
  void filters() throws IOException {
    assertThat(column("connections -d mlx5_1", "connections", "state"))
        .containsExactly("LISTEN", "CONNECT");
    assertThat(column("connections -p 4237", "connections", "source"))
        .containsExactly("203.0.113.1:41866");
    assertThat(column("connections -p 4211", "connections", "pid")).hasSize(4);
    assertThat(column("connections -p nvmet_rdma -s Connect,idle", "connections", "qpNumber"))
        .containsExactly("17");
    assertThat(run("connections -p 1").out()).isEqualTo("No connection matches.\n");

    connections.listen(Owner.process(8, "a-very-long-com"), "0.0.0.0:1");
    assertThat(column("connections -p a-very-long-command", "connections", "pid"))
        .containsExactly("8", "8");

    Result wrong = run("connections --state established");
    assertThat(wrong.status()).isEqualTo(2);
    assertThat(wrong.err()).contains("no state established: the states are IDLE, ADDR_QUERY");
  }

  @Test
  void aCommandsNameStaysText() throws IOException {
    String name = "a\033[2J\n\"b";
    connections.connect(
        fake.port("mlx5_0", 1), Owner.process(9, name), "192.0.2.1:1", "192.0.2.2:2");
    for (String command : List.of("connections", "queues")) {
      assertThat(run(command + " -p 9").out()).contains("9/a\\x1b[2J\\x0a\"b");
    }
    assertThat(column("connections -p 9", "connections", "command")).containsExactly(name);
  }

  @Test
  void queuesAreShownByProcess() {
    connections
        .connect(fake.port("mlx5_1", 1), Owner.process(77, "db"), "203.0.113.1:1", "203.0.113.2:2")
        .breakQueuePair();
    assertThat(run("queues --state err").out())
        .isEqualTo(
            """
            PROCESS  CM IDS  QPS  IN ERROR  CQS  CQ ENTRIES  MRS  REGISTERED
            77/db         1    1         1    1         255    0       0.0 B

            PROCESS  DEVICE    QP  TYPE  STATE  PEER QP
            77/db    mlx5_1/1  18  RC    ERR        274

            PROCESS  DEVICE  CQ  DEPTH  USERS
            77/db    mlx5_1   4    255      2
            """);
    assertThat(run("queues --summary").out()).containsMatch("mlx5_0 +4 +2 +2 +1 +- +- +-\n");
    assertThat(run("queues -p nobody").out()).isEqualTo("No queue matches.\n");
  }

  @Test
  void queuesJsonHasTotalsAndExactLengths() throws IOException {
    connections.add(
        new MemoryRegion(
            "mlx5_1", OptionalLong.empty(), -1, OptionalLong.empty(), Owner.process(4211, "java")));
    JsonNode json = run("queues -p 4236 --json").json();
    assertThat(getOnlyElement(json.get("processes")).toString().replace('"', '\''))
        .isEqualTo(
            "{'pid':4211,'command':'java','kernelModule':null,'connections':3,'queuePairs':2,'queuePairsInError':0,"
                + "'completionQueues':2,'completionEntries':510,'memoryRegions':2,'registeredBytes':268435456}");
    assertThat(json.get("memoryRegions").findValuesAsText("bytes"))
        .containsExactly("268435456", "18446744073709551615");
    assertThat(json.at("/devices/1/counts/qp").asInt()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"connections", "queues"})
  void oneBadDeviceIsAWarningAndAllBadIsAFailure(String command) {
    connections.fail("mlx5_0");
    Result some = run(command);
    assertThat(some.status()).isEqualTo(0);
    assertThat(some.out()).contains("mlx5_1");
    assertThat(some.err()).contains("warning: netlink:mlx5_0/cm_id: the kernel answered EIO");

    connections.fail("mlx5_1");
    assertThat(run(command).status()).isEqualTo(1);
    assertThat(run(command).out()).isEmpty();
    assertThat(run(command + " --json").status()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"connections", "queues"})
  void noDevicesIsSuccessAndACopiedTreeIsAClearFailure(String command, @TempDir Path copy)
      throws IOException {
    try (var empty = FakeHost.builder().build()) {
      assertThat(run(empty, command).out()).startsWith("No RDMA devices");
      assertThat(run(empty, command + " --json").status()).isEqualTo(0);
      assertThat(run(empty, command + " --json").json().get("problems")).isEmpty();
    }
    Result copied = run(command + " --root " + fake.exportTo(copy.resolve("host")));
    assertThat(copied.status()).isEqualTo(1);
    assertThat(copied.err()).startsWith("rdmamap: RDMA netlink is unavailable: ");
  }

  @Test
  void countersComeOverNetlinkInAPodWithoutBeingAskedFor() throws IOException {
    try (var pod = FakeHost.of(HostPreset.POD)) {
      pod.port("mlx5_0", 1).setCounter("out_of_buffer", 7);
      JsonNode port = run(pod, "counters --json").json().at("/ports/0");
      assertThat(port.at("/hwCounters/out_of_buffer").asInt()).isEqualTo(7);
      assertThat(port.at("/traffic/rxBytes").isNull()).isTrue();
      assertThat(FakeConnections.on(pod).openSockets()).isEqualTo(0);
    }
  }

  @Test
  void theCaptureCommandIncludesConnections(@TempDir Path folder) {
    Path file = folder.resolve("capture");
    assertThat(run("capture --no-mask " + file).status()).isEqualTo(0);
    assertThat(run("connections --root " + file).out()).isEqualTo(run("connections").out());
  }
}
