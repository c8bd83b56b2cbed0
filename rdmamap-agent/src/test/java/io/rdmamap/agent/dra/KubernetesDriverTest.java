package io.rdmamap.agent.dra;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.agent.dra.KubeletProtocol.PLUGIN;
import static io.rdmamap.agent.dra.KubeletProtocol.REGISTRATION;
import static io.rdmamap.agent.dra.Message.EMPTY;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.protobuf.ByteString;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.rdmamap.device.RdmaException;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.watch.HealthMonitor;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole driver, called over its sockets. */
@Tag("slow")
class KubernetesDriverTest {
  private final FakeCluster cluster = new FakeCluster();
  private final Node node = new Node(HostPreset.ROCE_SERVER);
  private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  @TempDir Path kubelet;

  @AfterEach
  void stop() throws InterruptedException {
    thread.shutdownNow();
    assertThat(thread.awaitTermination(2, MINUTES)).isTrue();
    var unused = loop.shutdownGracefully();
    node.close();
  }

  private Void run(String name, Path folder, FakeHost fake) throws InterruptedException {
    new KubernetesDriver(name, folder, kubelet.resolve("cdi"), log::add)
        .run(fake.host(), HealthMonitor.builder(fake.host()), () -> cluster);
    return null;
  }

  private Path registration() throws IOException {
    return Files.createDirectories(kubelet.resolve("plugins_registry"))
        .resolve("rdmamap.io-reg.sock");
  }

  private void start() throws Exception {
    Files.writeString(registration(), "left by a driver that was killed");
    var unused = thread.submit(() -> run(FakeCluster.NODE, kubelet, node.fake));
    awaitLine("waits for the kubelet");
  }

  private void awaitLine(String words) throws InterruptedException {
    String line;
    do {
      line = log.poll(2, MINUTES);
      assertThat(line).isNotNull();
    } while (!line.contains(words));
  }

  private Message call(Path socket, String service, String method, Message request) {
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(UnixDomainSocketAddress.of(socket))
            .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
            .withOption(ChannelOption.SO_KEEPALIVE, null)
            .eventLoopGroup(loop)
            .overrideAuthority("localhost")
            .usePlaintext()
            .build();
    try {
      return ClientCalls.blockingUnaryCall(
          channel, KubeletProtocol.method(service, method), CallOptions.DEFAULT, request);
    } finally {
      channel.shutdownNow();
    }
  }

  private Message call(String method, Message request) {
    return call(kubelet.resolve("plugins/rdmamap.io/dra.sock"), PLUGIN, method, request);
  }

  private static Message claim(String uid, String name) {
    return EMPTY.with(1, "jobs").with(2, uid).with(3, name);
  }

  private static Message bytes(String ascii) {
    return new Message(ByteString.copyFromUtf8(ascii));
  }

  @Test
  void registersAndTakesItsSocketsAlongWhenItStops() throws Exception {
    start();
    Message info = call(registration(), REGISTRATION, "GetInfo", EMPTY);
    assertThat(info.bytes().toStringUtf8()).startsWith("\012\011DRAPlugin\022\012rdmamap.io\032");
    assertThat(info.text(4)).isEqualTo("v1.DRAPlugin");
    Path endpoint = Path.of(info.text(3));
    assertThat(call(endpoint, PLUGIN, "NodePrepareResources", EMPTY)).isEqualTo(EMPTY);
    call(registration(), REGISTRATION, "NotifyRegistrationStatus", bytes("\010\001"));
    awaitLine("registered with the kubelet");
    call(registration(), REGISTRATION, "NotifyRegistrationStatus", bytes("\022\004late"));
    awaitLine("will try again: late");
    stop();
    assertThat(Files.exists(endpoint) || Files.exists(registration())).isFalse();
  }

  @Test
  void answersForEachClaimByItself() throws Exception {
    start();
    cluster.allocate("a", node.name("mlx5_0"));
    Message request =
        EMPTY.with(1, claim("uid-b", "b")).with(1, claim("uid-a", "a")).with(1, claim("../x", "a"));
    List<Message> entries = call("NodePrepareResources", request).all(1);
    assertThat(entries.stream().map(entry -> entry.text(1)))
        .containsExactly("uid-b", "uid-a", "../x")
        .inOrder();
    assertThat(entries.stream().map(entry -> entry.all(2).get(0)))
        .containsExactly(
            EMPTY.with(2, "there is no claim jobs/b"),
            EMPTY.with(
                1,
                EMPTY
                    .with(1, "nic0")
                    .with(2, "n1")
                    .with(3, node.name("mlx5_0"))
                    .with(4, "rdmamap.io/claim=uid-a")),
            EMPTY.with(2, "\"../x\" is no UID"))
        .inOrder();
    assertThat(
            call("NodeUnprepareResources", request).all(1).stream()
                .map(entry -> entry.all(2).get(0)))
        .containsExactly(EMPTY, EMPTY, EMPTY.with(1, "\"../x\" is no UID"))
        .inOrder();
    assertThat(kubelet.resolve("cdi").toFile().list()).isEmpty();

    var cutShort =
        assertThrows(
            StatusRuntimeException.class, () -> call("NodePrepareResources", bytes("\012\077a")));
    assertThat(cutShort.getStatus().getCode()).isEqualTo(Status.Code.INVALID_ARGUMENT);
  }

  @Test
  void waitsOutTheServerAndMendsWhatTheKubeletDeletes() throws Exception {
    cluster.away = true;
    start();
    awaitLine("the API server is away");
    cluster.away = false;
    awaitLine("published 2 port(s)");
    cluster.slices.clear();
    cluster.watcher.run();
    awaitLine("published 2 port(s)");
    assertThat(cluster.offered()).containsExactly("mlx5_0", "mlx5_1");
  }

  @Test
  void refusesToStartWhereItCouldNotServe() {
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").exclusiveNamespaces().build()) {
      assertThat(assertThrows(RdmaException.class, () -> run("n1", kubelet, fake)))
          .hasMessageThat()
          .contains("rdma system set netns shared");
    }
    assertThat(assertThrows(RdmaException.class, () -> run("n1", kubelet, node.fake)))
        .hasMessageThat()
        .contains("it has no plugins_registry");
    assertThat(assertThrows(IllegalArgumentException.class, () -> run("N 1", kubelet, node.fake)))
        .hasMessageThat()
        .contains("is no node's name");
    Path deep = kubelet.resolve("d".repeat(100));
    assertThat(assertThrows(IllegalArgumentException.class, () -> run("n1", deep, node.fake)))
        .hasMessageThat()
        .contains("too long");
  }
}
