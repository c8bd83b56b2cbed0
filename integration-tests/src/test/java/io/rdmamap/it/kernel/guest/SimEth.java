package io.rdmamap.it.kernel.guest;

import io.rdmamap.device.PortId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * The controls of simeth0 (198.51.100.1), a pretend Ethernet adapter that carries rxe2. It has DCB
 * and global pause, and mlx5's statistics for each priority. It drops what it is given.
 */
public final class SimEth {
  public static final String NETDEV = "simeth0";
  public static final PortId PORT = new PortId("rxe2", 1);

  SimEth() {}

  /** Sets a parameter of the driver, such as {@code fec}. */
  public void parameter(String name, Object value) {
    Guest.write(Path.of("/sys/module/simeth/parameters", name), value.toString());
  }

  /** Returns a count that the driver keeps, such as {@code module_reads}. */
  public int count(String name) {
    return Integer.parseInt(Guest.read(Path.of("/sys/module/simeth/parameters", name)).strip());
  }

  /** Plugs in a module with this memory, laid flat. It takes the parameter {@code boards}. */
  public void plug(byte[] memory) throws IOException {
    Files.write(
        Path.of("/sys/class/net", NETDEV, "device/eeprom"), memory, StandardOpenOption.WRITE);
  }

  /** Sets a statistic such as {@code rx_prio3_pause}. Pauses show only while PFC is on. */
  public void set(String statistic, long unsignedValue) {
    Guest.write(
        Path.of("/sys/module/simeth/parameters/set"),
        statistic + " " + Long.toUnsignedString(unsignedValue));
  }
}
