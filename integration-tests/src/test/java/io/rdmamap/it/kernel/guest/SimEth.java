package io.rdmamap.it.kernel.guest;

import io.rdmamap.device.PortId;
import java.nio.file.Path;

/**
 * The controls of simeth0 (198.51.100.1), a pretend Ethernet adapter that carries rxe2. It has DCB
 * and global pause, and mlx5's statistics for each priority. It drops what it is given.
 */
public final class SimEth {
  public static final String NETDEV = "simeth0";
  public static final PortId PORT = new PortId("rxe2", 1);

  SimEth() {}

  /** Sets a statistic such as {@code rx_prio3_pause}. Pauses show only while PFC is on. */
  public void set(String statistic, long unsignedValue) {
    Guest.write(
        Path.of("/sys/module/simeth/parameters/set"),
        statistic + " " + Long.toUnsignedString(unsignedValue));
  }
}
