package io.rdmamap.internal.live;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Netdev;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveSystemTest {
  private static final String MAC = "02:00:00:00:00:01";

  @Test
  void aSysfsFromAnotherNamespaceIdentifiesNothing(@TempDir Path root) throws IOException {
    Path eth0 = Files.createDirectories(root.resolve("sys/class/net/eth0"));
    Files.writeString(eth0.resolve("ifindex"), "2\n");
    Files.writeString(eth0.resolve("address"), MAC + "\n");
    Files.createDirectories(root.resolve("proc/sys/net/ipv4/conf/veth0"));
    assertThat(LiveSystem.fromFiles(root, "eth0")).isEmpty();
    Files.createDirectories(root.resolve("proc/sys/net/ipv4/conf/eth0"));
    assertThat(LiveSystem.fromFiles(root, "eth0")).hasValue(new NetdevIdentity(2, MAC));
    Path ipv6 = Files.createDirectories(root.resolve("proc/self/net/dev_snmp6"));
    Files.writeString(ipv6.resolve("eth0"), "ifIndex   \t27\n");
    assertThat(LiveSystem.fromFiles(root, "eth0")).isEmpty();
    assertThat(LiveSystem.showsRunningKernel(root)).isFalse();
  }

  @Test
  void aNetdevIsLocalByItsIndexAndAddress() {
    Netdev eth0 =
        new Netdev(
            "eth0", OptionalInt.of(2), Optional.of(MAC), Optional.empty(), ImmutableList.of());
    assertThat(LiveSystem.whyNotLocal(eth0, Optional.of(new NetdevIdentity(2, MAC)))).isEmpty();
    assertThat(LiveSystem.whyNotLocal(eth0, Optional.of(new NetdevIdentity(3, MAC)))).isPresent();
    assertThat(LiveSystem.whyNotLocal(eth0, Optional.of(NetdevIdentity.of(2, new byte[6]))))
        .isPresent();
    assertThat(LiveSystem.whyNotLocal(eth0, Optional.empty())).isPresent();
  }

  @Test
  void onlyAGuidThatIsNotZeroTiesACopyToTheKernel() {
    var one = Optional.of(Guid.parse("0000:0000:0000:0001"));
    var zero = Optional.of(Guid.parse("0000:0000:0000:0000"));
    assertThat(LiveSystem.isSameDevice(one, one, () -> false)).isTrue();
    assertThat(LiveSystem.isSameDevice(one, zero, () -> true)).isFalse();
    assertThat(LiveSystem.isSameDevice(zero, zero, () -> false)).isFalse();
    assertThat(LiveSystem.isSameDevice(zero, zero, () -> true)).isTrue();
    assertThat(LiveSystem.isSameDevice(Optional.empty(), one, () -> false)).isFalse();
  }
}
