package io.rdmamap.cli.internal.placement;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.rdmamap.Answer;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.ExpectationOptions;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Units;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.job.Share;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rdmamap env}. */
@Command(
    name = "env",
    description = "Prints the environment of a job on some GPUs, for a shell to eval.",
    footer = {
      "%nExamples:",
      "  vars=$(rdmamap env --gpu 0000:18:00.0 0000:2a:00.0) && eval \"$vars\"",
      "  rdmamap env --json                  every usable rail, as for MPI",
    })
public final class EnvCommand extends HostCommand {
  @Option(
      names = "--gpu",
      paramLabel = "ADDRESS",
      arity = "1..*",
      description =
          "The PCI addresses of the job's GPUs. Without it the job gets every usable rail.")
  private List<String> addresses = new ArrayList<>();

  @Mixin private ExpectationOptions expected = new ExpectationOptions();

  @Override
  protected int run(Target target, Output output) {
    List<PciAddress> gpus = new ArrayList<>();
    for (String list : addresses) {
      // An unset shell variable must not give the job every rail.
      List<String> each = Splitter.onPattern("[,\\s]").omitEmptyStrings().splitToList(list);
      checkArgument(!each.isEmpty(), "--gpu has an empty value");
      each.forEach(address -> gpus.add(PciAddress.parse(address)));
    }
    Answer<Share> answer =
        Answer.of(target.host(), host -> Share.of(host, expected.expectation(), gpus));
    Share share = answer.value();
    List<String> nodes = Lists.transform(share.deviceNodes(), CharDevice::path);
    if (json()) {
      output.json(
          Json.object(
              "gpus", Lists.transform(share.gpus(), PciFunction::address),
              "ports", share.ports(),
              "variables", share.variables(),
              "deviceNodes", nodes,
              "cpus", share.cpus(),
              "numaNodes", share.numaNodes(),
              "sharedPorts", share.sharedPorts(),
              "problems", answer.problems()));
      return 0;
    }
    share.variables().forEach((name, value) -> export(name, value, output));
    Joiner commas = Joiner.on(',');
    export("RDMAMAP_PORTS", commas.join(share.ports()), output);
    export("RDMAMAP_SHARED_PORTS", commas.join(share.sharedPorts()), output);
    export("RDMAMAP_DEVICE_NODES", commas.join(nodes), output);
    export("RDMAMAP_CPUS", commas.join(Units.ranges(share.cpus())), output);
    export("RDMAMAP_NUMA_NODES", commas.join(share.numaNodes()), output);
    output.problems(answer.problems());
    return 0;
  }

  /** Between single quotes, nothing but a single quote means anything to a shell. */
  private static void export(String name, String value, Output output) {
    output.line("export " + name + "='" + value.replace("'", "'\\''") + "'");
  }
}
