package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rdmamap.internal.linux.KernelSocket;
import io.rdmamap.internal.linux.NativeAccess;
import io.rdmamap.it.kernel.guest.Guest;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SystemCallsKernelTest {
  private static final int LINK_GROUP = 1;
  private static final int KERNEL_EVENTS_GROUP = 1;

  @Test
  void aNewJdkNeedsNoJna() {
    boolean isNew = Runtime.version().feature() >= 22;
    assertThat(NativeAccess.binding().toString()).isEqualTo(isNew ? "foreign functions" : "JNA");
    assertThat(ClassLoader.getSystemResource("com/sun/jna/Native.class") == null).isEqualTo(isNew);
  }

  @Test
  void onlyTheMembersOfAGroupGetItsMessages(Guest guest) throws IOException {
    try (var links = KernelSocket.open(KernelSocket.ROUTE, LINK_GROUP);
        var devices = KernelSocket.open(KernelSocket.UEVENT, KERNEL_EVENTS_GROUP);
        var outsider = KernelSocket.open(KernelSocket.ROUTE)) {
      guest.netdev("announced", "type dummy");
      assertThat(drain(links)).contains("announced\0");
      assertThat(drain(devices)).contains("add@/devices/virtual/net/announced\0");
      assertThat(drain(outsider)).isEmpty();
    }
  }

  private static String drain(KernelSocket socket) throws IOException {
    var text = new StringBuilder();
    byte[] buffer = new byte[32 << 10];
    for (int length; (length = socket.receive(buffer, Duration.ZERO)) >= 0; ) {
      text.append(new String(buffer, 0, length, ISO_8859_1));
    }
    return text.toString();
  }
}
