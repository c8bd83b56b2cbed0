package io.rdmamap.cli.internal.export;

import com.google.common.collect.Maps;
import io.rdmamap.RdmaHost;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.command.Version;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.fabric.LocalLinks;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.json.internal.Json;
import io.rdmamap.kubernetes.KubernetesDocument;
import io.rdmamap.kubernetes.KubernetesNode;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rdmamap export}. */
@Command(
    name = "export",
    description = "Describes this host for Kubernetes or a container runtime.",
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {ExportCommand.Cdi.class, ExportCommand.Labels.class, ExportCommand.Slices.class},
    footer = {
      "%nExamples:",
      "  rdmamap export cdi > /var/run/cdi/rdmamap.yaml",
      "  rdmamap export labels > /etc/kubernetes/node-feature-discovery/features.d/rdmamap",
      "  rdmamap export resource-slice --node gpu-07 | kubectl apply -f -",
    })
public final class ExportCommand {
  private abstract static class Export extends HostCommand {
    @Override
    protected final Duration usualTimeout() {
      return Duration.ofSeconds(20);
    }

    final KubernetesNode judged(RdmaHost host, Output output) {
      HealthPolicy policy = HealthPolicy.installed().toBuilder().scope(host.filter()).build();
      Evidence evidence = policy.gather(host);
      return node(host, evidence.inventory(), output).withHealth(policy.judge(evidence));
    }

    final KubernetesNode node(RdmaHost host, Inventory inventory, Output output) {
      inventory.problems().forEach(problem -> output.note("rdmamap: could not read " + problem));
      return KubernetesNode.of(inventory, host.filter());
    }

    final int print(KubernetesDocument document, Output output) {
      output.out().print(json() ? document.toJson() : document.toYaml());
      return 0;
    }
  }

  @Command(name = "cdi", description = "Prints a Container Device Interface spec, as YAML.")
  static final class Cdi extends Export {
    @Override
    protected int run(Target target, Output output) {
      return print(node(target.host(), target.host().inventory(), output).cdiSpec(), output);
    }
  }

  @Command(name = "labels", description = "Prints name=value lines for Node Feature Discovery.")
  static final class Labels extends Export {
    @Option(
        names = "--fabric",
        description = "Also name each InfiniBand rail's leaf switch. It opens umad nodes.")
    private boolean fabric;

    @Override
    protected int run(Target target, Output output) {
      KubernetesNode node = judged(target.host(), output);
      Map<String, String> labels =
          node.withLeafSwitches(fabric ? leaves(target, output) : Map.of()).labels();
      if (json()) {
        var object = Json.object();
        labels.forEach(object::put);
        output.json(object);
      } else {
        labels.forEach((name, value) -> output.line(name + "=" + value));
      }
      return 0;
    }

    private static Map<PortId, Guid> leaves(Target target, Output output) {
      try {
        LocalLinks local = target.within("fabric", () -> localLinks(target.host()));
        local.problems().forEach(problem -> output.note("rdmamap: could not read " + problem));
        return Maps.transformValues(
            Maps.filterValues(local.links(), link -> link.b().node().isSwitch()),
            link -> link.b().node().nodeGuid());
      } catch (RdmaException e) {
        output.note("rdmamap: no leaf switch is known: " + e.getMessage());
        return Map.of();
      }
    }

    private static LocalLinks localLinks(RdmaHost host) {
      try (Fabric fabric = Fabric.open(host)) {
        return fabric.localLinks();
      }
    }
  }

  @Command(name = "resource-slice", description = "Prints a List of DRA ResourceSlices, as YAML.")
  static final class Slices extends Export {
    @Option(
        names = "--node",
        required = true,
        paramLabel = "NAME",
        description = "The node's name.")
    private String node = "";

    @Option(
        names = "--generation",
        paramLabel = "N",
        description = "The pool's generation, to raise with each change. Default: 1.")
    private long generation = 1;

    @Override
    protected int run(Target target, Output output) {
      return print(judged(target.host(), output).resourceSlices(node, generation), output);
    }
  }
}
