package io.rdmamap.it.kernel.guest;

import static io.rdmamap.support.Await.await;

import com.google.common.base.Splitter;
import io.rdmamap.device.PortId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/**
 * The controls of simhca0, a pretend InfiniBand adapter under the real ib_core. Its two ports are
 * active, have LIDs 1 and 2, and are cabled to each other. It carries management datagrams and no
 * data, and libibverbs has no provider for it. Give infiniband-diags {@code -C simhca0}.
 */
@SuppressWarnings("EnumOrdinal") // The commands are in the order of the driver's own enum.
public final class SimHca {
  public static final String DEVICE = "simhca0";
  public static final PortId PORT_1 = new PortId(DEVICE, 1);
  public static final PortId PORT_2 = new PortId(DEVICE, 2);

  /** A port's GUID is this plus its number. */
  public static final long NODE_GUID = 0x0002c90300000100L;

  /** The calls into the driver that would be firmware commands on a real adapter. */
  public enum Command {
    /** A file of {@code counters/}, or a query of the performance agent. */
    PMA,
    /** A refresh of {@code hw_counters/}, or netlink's statistics. */
    HW_STATS,
    /** A port's state, rate or LID. */
    QUERY_PORT,
    /** A subnet management packet. */
    SMP
  }

  private static final Path PARAMETERS = Path.of("/sys/module/simhca/parameters");

  private final Guest guest;

  SimHca(Guest guest) {
    this.guest = guest;
  }

  /**
   * Sets a counter by its file's name; or {@code state} (1 down, 4 active), {@code lid}, {@code
   * sm_lid} or {@code event} (8 is DEVICE_FATAL), each of which sends its event.
   */
  public void set(int port, String name, long unsignedValue) {
    write("set", port + " " + name + " " + Long.toUnsignedString(unsignedValue));
  }

  /** Returns how many such commands have begun since {@link #resetCounts}, hung ones included. */
  public int count(Command command) {
    String counts = Guest.read(PARAMETERS.resolve("commands")).strip();
    return Integer.parseInt(Splitter.on(',').splitToList(counts).get(command.ordinal()));
  }

  public void resetCounts() {
    write("commands", "0,0,0,0");
  }

  /** Makes every command take this long. */
  public void delay(Duration each) {
    write("delay_us", each.toNanos() / 1000);
  }

  /** Makes these commands, and no others, fail. */
  public void fail(Command... commands) {
    write("fail", mask(commands));
  }

  /** Makes these commands block, unkillably, until {@link #release} or the end of the test. */
  public void hang(Command... commands) {
    write("hang", mask(commands));
  }

  public void release() {
    write("hang", 0);
  }

  /** Makes the cable lose the next packets. */
  public void drop(int packets) {
    write("drop", packets);
  }

  /** Starts opensm on port 1 until the test ends, and waits until the subnet is up. */
  public Process startSubnetManager() {
    guest.change("mkdir /tmp/osm; touch /tmp/osm/log", "rm -r /tmp/osm");
    Process opensm =
        guest.start(
            Caller.ROOT,
            "sh",
            "-c",
            "OSM_TMP_DIR=/tmp/osm OSM_CACHE_DIR=/tmp/osm exec opensm -F /dev/null -d 2"
                + " -f /tmp/osm/log -g 0x"
                + Long.toHexString(NODE_GUID + 1));
    await("opensm", () -> Guest.read(Path.of("/tmp/osm/log")).contains("SUBNET UP"));
    return opensm;
  }

  private static int mask(Command... commands) {
    return Arrays.stream(commands).distinct().mapToInt(command -> 1 << command.ordinal()).sum();
  }

  private static void write(String parameter, Object value) {
    Guest.write(PARAMETERS.resolve(parameter), value.toString());
  }
}
