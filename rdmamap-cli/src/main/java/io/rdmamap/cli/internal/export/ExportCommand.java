package io.rdmamap.cli.internal.export;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import io.rdmamap.Answer;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.command.Version;
import io.rdmamap.cli.internal.host.ExpectationOptions;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.fabric.FabricLink;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.kubernetes.KubernetesDocument;
import io.rdmamap.kubernetes.KubernetesNode;
import io.rdmamap.placement.Rails;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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
      "  rdmamap export cdi --output /var/run/cdi/rdmamap.yaml",
      "  rdmamap export labels --output /etc/kubernetes/node-feature-discovery/features.d/rdmamap",
      "  rdmamap export resource-slice --node gpu-07 | kubectl apply -f -",
    })
public final class ExportCommand {
  private abstract static class Export extends HostCommand {
    @Mixin private ExpectationOptions expected = new ExpectationOptions();

    @Option(
        names = {"-o", "--output"},
        paramLabel = "FILE",
        description = "Replace this file in one step, so that its readers never see a part.")
    private @Nullable Path file;

    final KubernetesNode judged(RdmaHost host, Output output) {
      HealthPolicy policy =
          HealthPolicy.installed().toBuilder()
              .scope(host.filter())
              .expect(expected.expectation())
              .build();
      Evidence evidence = policy.gather(host);
      return node(policy.rails(evidence), output).withHealth(policy.judge(evidence));
    }

    final KubernetesNode unjudged(RdmaHost host, Output output) {
      return node(host.rails(expected.expectation()), output);
    }

    private KubernetesNode node(Rails rails, Output output) {
      rails.inventory().problems().forEach(why -> output.note("rdmamap: could not read " + why));
      return KubernetesNode.of(rails);
    }

    final int print(KubernetesDocument document, Output output) {
      return print(json() ? document.toJson() : document.toYaml(), output);
    }

    final int print(String text, Output output) {
      output.write(file, List.of(text));
      return 0;
    }
  }

  @Command(name = "cdi", description = "Prints a Container Device Interface spec, as YAML.")
  static final class Cdi extends Export {
    @Option(
        names = "--umad",
        description = "Also give containers the umad nodes, with which they can manage the fabric.")
    private boolean umad;

    @Override
    protected int run(Target target, Output output) {
      KubernetesNode node = unjudged(target.host(), output).requireComplete();
      return print((umad ? node.withUmad() : node).cdiSpec(), output);
    }
  }

  @Command(name = "labels", description = "Prints name=value lines for Node Feature Discovery.")
  static final class Labels extends Export {
    @Option(
        names = "--fabric",
        description = "Also name each InfiniBand rail's leaf switch. It opens umad nodes.")
    private boolean fabric;

    @Option(
        names = "--valid-for",
        paramLabel = "TIME",
        description = "When the labels lapse, unless they are written again. Default: 15m.")
    private Duration validity = Duration.ofMinutes(15);

    @Override
    protected int run(Target target, Output output) {
      KubernetesNode node = judged(target.host(), output);
      node = node.withLeafSwitches(fabric ? leaves(target.host(), output) : Map.of());
      if (!json()) {
        return print(node.featureFile(Instant.now().plus(validity)), output);
      }
      return print(Json.tree(node.labels()).toPrettyString() + "\n", output);
    }

    private static Map<PortId, Guid> leaves(RdmaHost host, Output output) {
      try {
        var local = Deadline.within(host, "fabric", () -> localLinks(host));
        local.problems().forEach(problem -> output.note("rdmamap: could not read " + problem));
        return Maps.transformValues(
            Maps.filterValues(local.value(), link -> link.b().node().isSwitch()),
            link -> link.b().node().nodeGuid());
      } catch (RdmaException e) {
        output.note("rdmamap: no leaf switch is known: " + e.getMessage());
        return Map.of();
      }
    }

    private static Answer<ImmutableSortedMap<PortId, FabricLink>> localLinks(RdmaHost host) {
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
      return print(
          judged(target.host(), output).requireComplete().resourceSlices(node, generation), output);
    }
  }
}
