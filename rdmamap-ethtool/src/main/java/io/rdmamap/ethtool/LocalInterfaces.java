package io.rdmamap.ethtool;

import com.google.common.primitives.Ints;
import io.rdmamap.ethtool.LiveSource.Identity;
import java.io.IOException;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;

/** Identifies the interfaces of this process's network namespace without native code. */
final class LocalInterfaces {
  private LocalInterfaces() {}

  static Optional<Identity> identity(String netdev) {
    try {
      NetworkInterface known = NetworkInterface.getByName(netdev);
      byte[] address = known == null ? null : known.getHardwareAddress();
      if (known != null && address != null) {
        return Optional.of(
            new Identity(known.getIndex(), HexFormat.ofDelimiter(":").formatHex(address)));
      }
    } catch (SocketException e) {
      // The files may still tell.
    }
    // The JDK sees only interfaces with an IP address, and a bond's members have none.
    return fromFiles(netdev);
  }

  static Optional<Identity> fromFiles(String netdev) {
    try {
      return fromFiles(Path.of("/sys/class/net"), Path.of("/proc/self/net"), netdev);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Sysfs shows the namespace of whoever mounted it, so procfs, which shows ours, must agree. */
  static Optional<Identity> fromFiles(Path sysNet, Path procNet, String netdev) throws IOException {
    Integer index = Ints.tryParse(Files.readString(sysNet.resolve(netdev + "/ifindex")).strip());
    if (index == null) {
      return Optional.empty();
    }
    Path snmp = procNet.resolve("dev_snmp6/" + netdev);
    boolean ours =
        Files.exists(snmp)
            ? Files.readAllLines(snmp).stream()
                .anyMatch(line -> line.matches("ifIndex\\s+" + index))
            : Files.readAllLines(procNet.resolve("dev")).stream()
                .anyMatch(line -> line.strip().startsWith(netdev + ":"));
    String address = Files.readString(sysNet.resolve(netdev + "/address")).strip();
    return ours ? Optional.of(new Identity(index, address)) : Optional.empty();
  }
}
