package io.rdmamap.internal.linux;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.internal.live.NetdevIdentity;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Calls the running kernel, through whichever binding this JDK gets. */
@EnabledOnOs(OS.LINUX)
class SystemCallsTest {
  private static final int FIONREAD = 0x541b;
  private static final Duration FOR_EVER = Duration.ofSeconds(Long.MAX_VALUE);

  @TempDir Path folder;

  private Descriptor pipe() throws Exception {
    String path = folder.resolve("pipe").toString();
    assertThat(new ProcessBuilder("mkfifo", path).start().waitFor()).isEqualTo(0);
    return Descriptor.open(path);
  }

  @Test
  void theJdkChoosesTheBinding() {
    assertThat(NativeAccess.binding().toString())
        .isEqualTo(Runtime.version().feature() >= 22 ? "foreign functions" : "JNA");
  }

  @Test
  void aDescriptorWritesWaitsAsksAndReads() throws Exception {
    try (Descriptor pipe = pipe()) {
      byte[] large = new byte[200_000];
      assertThat(pipe.read(large)).isEqualTo(Descriptor.NOTHING);
      assertThat(Descriptor.awaitAny(List.of(pipe), Duration.ofMillis(5))).isEmpty();

      assertThat(pipe.write("hello".getBytes(UTF_8), 4)).isEqualTo(4);
      assertThat(Descriptor.awaitAny(List.of(pipe), FOR_EVER)).containsExactly(pipe);
      var waiting = ByteBuffer.allocate(4).order(ByteOrder.nativeOrder());
      pipe.ioctl(FIONREAD, waiting.array());
      assertThat(waiting.getInt()).isEqualTo(4);
      assertThat(pipe.read(large)).isEqualTo(4);
      assertThat(Arrays.copyOf(large, 5)).isEqualTo("hell\0".getBytes(UTF_8));
    }
  }

  @Test
  void aFailureHasItsErrno() {
    String missing = folder.resolve("missing").toString();
    assertThat(assertThrows(SystemCallException.class, () -> Descriptor.open(missing)).errno())
        .isEqualTo(Errno.ENOENT);
  }

  @Test
  void aClosedDescriptorTouchesNoOther() throws Exception {
    Descriptor first = pipe();
    first.close();
    try (Descriptor second = Descriptor.open(folder.resolve("pipe").toString())) {
      first.close();
      assertThrows(IllegalStateException.class, () -> first.write(new byte[1], 1));
      assertThat(second.write(new byte[1], 1)).isEqualTo(1);
    }
  }

  @Test
  void theKernelCannotWritePastNativeMemory() throws Exception {
    try (var memory = NativeMemory.guarded(100_000);
        var zeros = Descriptor.open("/dev/zero")) {
      long end = memory.address() + memory.bytes().capacity();
      assertThat(Libc.READ.attempt(zeros.fd(), end - 1, 1)).isEqualTo(1);
      assertThat(Libc.READ.attempt(zeros.fd(), end, 1)).isEqualTo(-Errno.EFAULT);
    }
  }

  @Test
  void identifiesLoopback() throws Exception {
    assertThat(InterfaceSocket.identify("lo")).hasValue(NetdevIdentity.of(1, new byte[6]));
    assertThat(InterfaceSocket.identify("rdmamap-none")).isEmpty();
  }

  @Test
  void aWakeUpEndsOneReceiveWhetherItComesBeforeOrDuring() throws Exception {
    try (var socket = KernelSocket.open(KernelSocket.ROUTE)) {
      socket.wakeUp();
      assertThat(socket.receive(new byte[1], FOR_EVER)).isEqualTo(KernelSocket.WOKEN);
      for (int i = 0; i < 200; i++) {
        FutureTask<Integer> receive = receiveInAnotherThread(socket);
        Thread.sleep(i % 50 == 0 ? 20 : 0);
        socket.wakeUp();
        assertThat(receive.get(60, SECONDS)).isEqualTo(KernelSocket.WOKEN);
      }
      assertThat(socket.receive(new byte[1], Duration.ofMillis(5)))
          .isEqualTo(KernelSocket.TIMED_OUT);
    }
  }

  @Test
  void closingEndsAReceiveAndLeavesNoDescriptor() throws Exception {
    int before = new File("/proc/self/fd").list().length;
    for (int i = 0; i < 100; i++) {
      var socket = KernelSocket.open(KernelSocket.ROUTE);
      FutureTask<Integer> receive = receiveInAnotherThread(socket);
      Thread.sleep(1);
      socket.close();
      socket.wakeUp();
      assertThat(assertThrows(ExecutionException.class, () -> receive.get(60, SECONDS)))
          .hasCauseThat()
          .isInstanceOf(ClosedChannelException.class);
    }
    assertThat(new File("/proc/self/fd").list().length).isLessThan(before + 50);
  }

  private static FutureTask<Integer> receiveInAnotherThread(KernelSocket socket) {
    var receive = new FutureTask<>(() -> socket.receive(new byte[1], FOR_EVER));
    new Thread(receive).start();
    return receive;
  }
}
