package io.rdmamap.netlink.cable;

import com.google.common.util.concurrent.MoreExecutors;
import io.rdmamap.RdmaHost;
import io.rdmamap.cable.Cables;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.capture.CaptureSection;
import io.rdmamap.capture.Masker;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.cable.CableSection;
import io.rdmamap.internal.cable.CableSource;
import io.rdmamap.internal.cable.CableSurvey;
import io.rdmamap.internal.cable.KeptModules;
import io.rdmamap.internal.cable.ModuleDump;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.port.Ports;
import io.rdmamap.netlink.internal.kernel.RunningCables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * Reads each port's error correction, transceiver, temperatures, PCIe errors and health reporters.
 *
 * <pre>{@code
 * for (Cable cable : CableReader.of(host).read().cables()) {
 *   cable.module().ifPresent(module -> System.out.println(cable.portId() + " " + module.celsius()));
 * }
 * }</pre>
 *
 * <p>It changes nothing, and leaves out the bytes of a module that clear when read. Only the module
 * takes a privilege, {@code CAP_NET_ADMIN}. mlx5's bit errors by lane need {@code rdmamap-ethtool}
 * too. The running kernel is asked only about a netdev with the same index and address under the
 * root as in this process's network namespace.
 *
 * <p>Each read asks firmware under the kernel's network configuration lock, so poll in seconds, and
 * {@linkplain #keepingModules keep modules} for longer. Safe for concurrent use; it keeps nothing
 * open.
 */
public final class CableReader {
  private final RdmaHost host;
  private final CableSource source;
  private final KeptModules modules;

  CableReader(RdmaHost host, KeptModules modules) {
    this.host = host;
    this.source = host.source(CableSource.class).orElseGet(() -> new RunningCables(host));
    this.modules = modules;
  }

  /** Returns a reader that reads everything afresh each time. Nothing is read or loaded yet. */
  public static CableReader of(RdmaHost host) {
    return new CableReader(host, KeptModules.NONE);
  }

  /**
   * Returns a reader that reads a real module again only at this age, or if its link has changed.
   */
  public CableReader keepingModules(Duration maxAge) {
    return new CableReader(host, new KeptModules(maxAge, null));
  }

  /**
   * As {@link #keepingModules(Duration)}, but no read waits for a real module. That is read on the
   * executor, and shows from the next read on.
   */
  public CableReader keepingModules(Duration maxAge, Executor background) {
    // Side by side they would only queue for the kernel's lock, ahead of everybody else.
    Executor inTurn = MoreExecutors.newSequentialExecutor(background);
    return new CableReader(host, new KeptModules(maxAge, inTurn));
  }

  /**
   * Reads the ports that the host's filter keeps. What fails or hangs costs only its own values.
   */
  public Cables read() {
    return read(Ports.hardware(host));
  }

  /** As {@link #read()}, for an inventory of the host that the caller has already. */
  public Cables read(Inventory inventory) {
    return CableSurvey.read(host, inventory, source, modules);
  }

  /**
   * Decodes what {@code ethtool -m} saved with {@code raw on} or {@code hex on}. Text may stand
   * among prompts and prose.
   *
   * @throws RdmaException if the file cannot be read or is no module's memory; it names the cause
   */
  public static Transceiver decodeModule(Path dump) {
    try (InputStream in = Files.newInputStream(dump)) {
      return decodeModule(in, dump.toString());
    } catch (IOException e) {
      throw new RdmaException(
          Failures.kindOf(e), "cannot read " + dump + ": " + Failures.describe(e), e);
    }
  }

  /**
   * As {@link #decodeModule(Path)}, for a stream, which it leaves open.
   *
   * @param origin what messages call the stream, such as "standard input"
   */
  public static Transceiver decodeModule(InputStream dump, String origin) {
    return ModuleDump.read(dump, origin);
  }

  /**
   * Returns the section that adds the drivers' answers to a capture, which has the files anyway.
   */
  public static CaptureSection captureSection() {
    return new CaptureSection() {
      @Override
      public String name() {
        return CableSection.NAME;
      }

      @Override
      public List<String> lines(RdmaHost host, Masker masker) {
        return CableSection.write(host, of(host).source, masker);
      }

      @Override
      public void replay(List<String> lines, RdmaHost.Builder host) {
        host.source(CableSource.class, CableSection.read(lines));
      }
    };
  }
}
