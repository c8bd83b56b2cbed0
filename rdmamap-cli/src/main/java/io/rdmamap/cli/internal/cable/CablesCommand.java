package io.rdmamap.cli.internal.cable;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.cable.Cables;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.Problem;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.Severity;
import io.rdmamap.netlink.cable.CableReader;
import io.rdmamap.netlink.cable.CableRules;
import io.rdmamap.placement.Rails;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rdmamap cables}. */
@Command(
    name = "cables",
    description = "Shows each link's bit errors, light and heat, with the worst link first.",
    footer = {
      "%nREPAIRED counts bits, LOST uncorrectable blocks, and PCIE errors since boot.",
      "Reading a module takes root or CAP_NET_ADMIN; all else works without.",
      "%nExamples:",
      "  sudo rdmamap cables --interval 10",
      "  sudo rdmamap cables --device mlx5_0 --verbose",
      "  ssh node7 sudo ethtool -m eth2 hex on | rdmamap cables --module -",
    })
public final class CablesCommand extends HostCommand {
  @Option(
      names = {"-i", "--interval"},
      paramLabel = "TIME",
      description = "Measure bit error ratios and new errors over this time, such as 10 or 1m.")
  private @Nullable Duration interval;

  @Option(
      names = "--module",
      paramLabel = "FILE",
      description = "Decode saved output of 'ethtool -m', raw or hex; - is standard input.")
  private @Nullable String module;

  @Option(
      names = {"-v", "--verbose"},
      description = "Also show each module's lanes and limits, and every count.")
  private boolean verbose;

  @Override
  protected int run(Target target, Output output) throws InterruptedException {
    if (module != null) {
      checkArgument(interval == null, "a dump shows one moment: give --module or --interval");
      decode(module, output);
      return 0;
    }
    List<HealthRule> rules = CableRules.standard();
    HealthPolicy.Builder builder = HealthPolicy.builder();
    HealthPolicy.standard().rules().forEach(rule -> builder.remove(rule.name()));
    rules.forEach(builder::add);
    HealthPolicy policy = builder.build();
    Evidence evidence = policy.gather(target.host());
    if (interval != null) {
      target.pause(interval);
      evidence = policy.gather(target.host()).since(evidence);
    }
    Cables cables = evidence.input(Cables.class).orElse(null);
    if (cables == null) {
      output.problems(evidence.problems());
      return FAILED;
    }
    // A device that hangs is kept out of the reading, which therefore does not know of it.
    Set<Problem> problems = new LinkedHashSet<>(cables.problems());
    evidence.problems().stream().filter(Problem::isHang).forEach(problems::add);
    HealthReport report = policy.judge(evidence);
    Rails rails = policy.rails(evidence);
    List<Finding> findings =
        report.findings().stream()
            .filter(
                each -> each.severity() != Severity.SKIPPED && each.severity() != Severity.UNKNOWN)
            .toList();
    List<CableRow> rows =
        CableRow.worstFirst(
            cables,
            evidence.earlier().flatMap(e -> e.input(Cables.class)),
            findings,
            port -> report.portIds().contains(port) || rails.isOnRail(port));
    if (json()) {
      output.json(
          Json.object(
              "cables",
              Json.array(rows, CableRow::toJson),
              "findings",
              findings,
              "problems",
              problems));
    } else if (evidence.inventory().devices().isEmpty()) {
      reportNoDevices(target.host(), output);
    } else {
      CablesText.print(rows, findings, interval != null, verbose, output);
      output.problems(problems);
    }
    return 0;
  }

  private void decode(String file, Output output) {
    Transceiver decoded =
        file.equals("-")
            ? CableReader.decodeModule(System.in, "standard input")
            : CableReader.decodeModule(Path.of(file));
    if (json()) {
      Optional<?> none = Optional.empty();
      output.json(
          Json.object(
              "cables",
              List.of(Json.object("device", none, "port", none, "module", decoded, "fec", none))));
    } else {
      ModuleText.print(
          decoded, decoded.lanes().stream().filter(Transceiver.Lane::enabled).toList(), output);
    }
    decoded.notes().forEach(note -> output.note("note: " + note));
  }
}
