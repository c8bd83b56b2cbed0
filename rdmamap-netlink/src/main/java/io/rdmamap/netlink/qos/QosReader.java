package io.rdmamap.netlink.qos;

import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.CaptureSection;
import io.rdmamap.capture.Masker;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.Probe;
import io.rdmamap.internal.call.DriverCall;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.qos.QosSection;
import io.rdmamap.internal.qos.QosSource;
import io.rdmamap.internal.qos.QosSurvey;
import io.rdmamap.netlink.internal.kernel.RunningQos;
import io.rdmamap.qos.HostQos;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

/**
 * Reads PFC, ETS, trust and the DSCP map through dcbnl, as {@code dcb} and {@code mlnx_qos} do, and
 * ECN and traffic classes from the files that exist. It needs no privilege and changes nothing.
 *
 * <pre>{@code
 * for (RoceTraffic traffic : QosReader.of(host).read().traffic()) {
 *   System.out.println(traffic.portId() + ": " + traffic.explanation());
 * }
 * }</pre>
 *
 * <p>It asks the host's source or else the running kernel, and that only about a netdev with the
 * same index and address under the root as in this process's network namespace. Each query takes
 * the kernel's network configuration lock and asks firmware, so do not poll it fast. Safe for
 * concurrent use; it keeps nothing open.
 */
public final class QosReader {
  static final Probe<HostQos> PROBE =
      Probe.of("QoS settings", HostQos.class, (host, inventory) -> of(host).read(inventory));

  private final RdmaHost host;
  private final QosSource source;

  private QosReader(RdmaHost host) {
    this.host = host;
    QosSource driver = host.source(QosSource.class).orElseGet(() -> new RunningQos(host));
    this.source =
        netdev -> {
          try {
            return DriverCall.make("dcb:" + netdev, () -> driver.query(netdev));
          } catch (IOException e) {
            throw new RdmaException(Failures.kindOf(e), Failures.describe(e), e);
          }
        };
  }

  /** Returns a reader for this host. Nothing is read or loaded yet. */
  public static QosReader of(RdmaHost host) {
    return new QosReader(host);
  }

  /**
   * Returns the section that adds DCB and global pause to a capture, which has the files anyway.
   */
  public static CaptureSection captureSection() {
    return new CaptureSection() {
      @Override
      public String name() {
        return QosSection.NAME;
      }

      @Override
      public List<String> lines(RdmaHost host, Masker masker) {
        QosReader reader = of(host);
        return reader.lookUp(
            () ->
                QosSection.write(
                    QosSurvey.netdevs(host.root(), host.filter()), reader.source, masker::name));
      }

      @Override
      public void replay(List<String> lines, RdmaHost.Builder host) {
        host.source(QosSource.class, QosSection.read(lines));
      }
    };
  }

  /**
   * Reads the Ethernet ports that the host's filter keeps. A netdev that fails costs only itself.
   */
  public HostQos read() {
    return read(host.inventory());
  }

  /** As {@link #read()}, for an inventory of the host that the caller has already. */
  public HostQos read(Inventory inventory) {
    return lookUp(() -> QosSurvey.ofPorts(host.root(), host.filter(), inventory, source));
  }

  /** Reads exactly these netdevs, which need have no RDMA port. The result has no ports. */
  public HostQos readNetdevs(Iterable<String> names) {
    List<String> wanted = ImmutableList.copyOf(names);
    return lookUp(() -> QosSurvey.ofNetdevs(host.root(), wanted, source));
  }

  private <T> T lookUp(Supplier<T> work) {
    return host.source(Supervisor.class).orElse(Supervisor.NONE).lookUp("QoS", work);
  }
}
