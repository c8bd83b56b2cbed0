package io.rdmamap.cli.internal.qos;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.RdmaHost;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.netlink.qos.QosReader;
import io.rdmamap.qos.HostQos;
import io.rdmamap.qos.RoceTraffic;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rdmamap qos}. */
@Command(
    name = "qos",
    description = "Shows PFC, ETS, trust and ECN, and whether RoCE's priority is lossless.",
    footer = {
      "%nA dash is a setting that the driver does not show, and does not mean off.",
      "%nExamples:",
      "  rdmamap qos",
      "  rdmamap qos --traffic-class $NCCL_IB_TC",
      "  rdmamap qos --netdev eth2 --json",
    })
public final class QosCommand extends HostCommand {

  @Option(
      names = "--netdev",
      paramLabel = "NAME",
      split = ",",
      description = "Ask these netdevs, not those beneath the RDMA ports.")
  private List<String> netdevs = new ArrayList<>();

  @Option(
      names = "--traffic-class",
      paramLabel = "0-255",
      description = "Follow a program that sets this class itself, as NCCL does.")
  private @Nullable Integer trafficClass;

  @Override
  protected int run(Target target, Output output) {
    checkArgument(
        trafficClass == null || netdevs.isEmpty(),
        "--traffic-class follows a port's traffic, so choose with --device, not --netdev");
    RdmaHost host = target.host();
    QosReader reader = QosReader.of(host);
    HostQos qos = netdevs.isEmpty() ? reader.read() : reader.readNetdevs(netdevs);
    List<RoceTraffic> traffic = trafficClass == null ? qos.traffic() : qos.traffic(trafficClass);
    if (json()) {
      output.json(Json.tree(qos).putPOJO("traffic", traffic));
    } else if (netdevs.isEmpty() && host.deviceNames().isEmpty()) {
      reportNoDevices(host, output);
    } else {
      QosText.print(qos, traffic, output);
      output.problems(qos.problems());
    }
    // A port with no settings is an answer. Getting nothing for the netdevs that were named is not.
    boolean nothing = qos.netdevs().values().stream().allMatch(each -> each.settings().isEmpty());
    return !netdevs.isEmpty() && nothing ? FAILED : 0;
  }
}
