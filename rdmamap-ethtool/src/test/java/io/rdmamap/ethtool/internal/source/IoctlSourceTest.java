package io.rdmamap.ethtool.internal.source;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.Statistic;
import io.rdmamap.ethtool.Statistics;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.internal.linux.NativeMemory;
import io.rdmamap.internal.linux.SystemCallException;
import io.rdmamap.internal.live.NetdevIdentity;
import java.io.File;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class IoctlSourceTest {
  @BeforeAll
  static void theIoctlIsTheDefault() {
    assertThat(EthtoolSource.system()).isInstanceOf(IoctlSource.class);
  }

  /** A kernel whose set of statistics depends on how many calls it has had. */
  private static final class Kernel implements IoctlSource.Ioctl {
    private final boolean checksCount;
    private final IntFunction<List<Statistic>> atCall;
    private int calls;

    Kernel(boolean checksCount, IntFunction<List<Statistic>> atCall) {
      this.checksCount = checksCount;
      this.atCall = atCall;
    }

    Statistics read() throws SystemCallException {
      return Statistics.of(
          IoctlSource.read("eth0", this).stream()
              .map(each -> new Statistic(each.getKey(), each.getValue()))
              .toList());
    }

    @Override
    public void run(NativeMemory buffer) throws SystemCallException {
      List<Statistic> now = atCall.apply(calls++);
      ByteBuffer block = buffer.bytes();
      if (block.getInt(0) == IoctlSource.GSSET_INFO) {
        block.putInt(16, now.size());
        return;
      }
      boolean names = block.getInt(0) == IoctlSource.GSTRINGS;
      int countAt = names ? 8 : 4;
      assertThat(block.getInt(countAt)).isNotEqualTo(0); // 0 would switch the kernel's check off.
      if (checksCount && block.getInt(countAt) != now.size()) {
        block.putInt(countAt, 0);
        return;
      }
      block.putInt(countAt, now.size());
      int width = names ? 32 : 8;
      for (int i = 0, at = countAt + 4; i < now.size(); i++, at += width) {
        if (at + width > block.capacity()) {
          throw new SystemCallException(Errno.EFAULT);
        } else if (names) {
          block.put(at, Arrays.copyOf(now.get(i).name().getBytes(UTF_8), 32), 0, 32);
        } else {
          block.putLong(at, now.get(i).unsignedValue());
        }
      }
    }
  }

  private static List<Statistic> set(String prefix, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> new Statistic(prefix + i, prefix.hashCode() + i))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChangeBetweenAnyTwoCallsNeverMixesTwoSets(boolean checksCount) throws Exception {
    List<Statistic> before = set("old", 10);
    for (int count : new int[] {3, 10, 11, 20_000}) {
      List<Statistic> after = set("new", count);
      for (int moment : new int[] {1, 2, 3}) {
        var kernel = new Kernel(checksCount, call -> call < moment ? before : after);
        assertThat(kernel.read().entries()).isEqualTo(after);
      }
    }
  }

  @Test
  void aSetThatNeverSettlesIsAnError() {
    var kernel = new Kernel(true, call -> set("q", call + 1));
    assertThat(assertThrows(RdmaException.class, kernel::read))
        .hasMessageThat()
        .contains("changed during each of 32 reads");
  }

  @Test
  void namesMayBeFullPaddedOrRepeated() throws Exception {
    var full = new Statistic("x".repeat(32), -1);
    var kernel =
        new Kernel(true, call -> List.of(full, new Statistic("rx_ppp0_frames    ", 2), full));
    assertThat(kernel.read().entries())
        .containsExactly(full, new Statistic("rx_ppp0_frames", 2), full)
        .inOrder();
  }

  @Test
  void theRealKernelsErrorsDiffer() {
    assertThat(EthtoolSource.ioctl().statistics("lo")).isEmpty();
    for (String name : List.of("rdmamap-none", "-h", "lo:1", "lo\0x", "", "a b", "l".repeat(16))) {
      assertThat(reason(name)).isEqualTo(Problem.Kind.VANISHED);
    }
  }

  @Test
  void identifiesLoopback() {
    var source = (NamespaceSource) EthtoolSource.ioctl();
    assertThat(source.identity("lo")).hasValue(new NetdevIdentity(1, "00:00:00:00:00:00"));
    assertThat(source.identity("rdmamap-none")).isEmpty();
  }

  @Test
  void failuresLeaveNoDescriptor() {
    int before = new File("/proc/self/fd").list().length;
    for (int i = 0; i < 500; i++) {
      assertThat(EthtoolSource.ioctl().statistics("lo")).isEmpty();
    }
    assertThat(new File("/proc/self/fd").list().length).isLessThan(before + 50);
  }

  private static Problem.Kind reason(String netdev) {
    return assertThrows(RdmaException.class, () -> EthtoolSource.ioctl().statistics(netdev)).kind();
  }
}
