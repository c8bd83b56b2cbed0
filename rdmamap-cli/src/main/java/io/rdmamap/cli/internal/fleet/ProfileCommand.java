package io.rdmamap.cli.internal.fleet;

import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.fleet.HostProfile;
import picocli.CommandLine.Command;

/** {@code rdmamap profile}. */
@Command(
    name = "profile",
    description = "Prints what equal nodes have in common, as a reference for 'doctor --like'.",
    footer = {
      "%nExamples:",
      "  rdmamap profile > gpu-node.profile     on a sound node; delete the lines that may vary",
      "  rdmamap doctor --like gpu-node.profile",
    })
public final class ProfileCommand extends HostCommand {
  @Override
  protected int run(Target target, Output output) {
    HostProfile profile = HostProfile.read(target.host());
    if (json()) {
      output.json(Json.object("profile", profile.toString(), "complete", profile.isComplete()));
    } else {
      profile.toString().lines().forEach(output::line);
    }
    if (!profile.isComplete()) {
      // A comment, since ssh -t merges the two streams into the saved profile.
      output.note("# Some of this host could not be read, and is left out: see 'rdmamap doctor'.");
    }
    return 0;
  }
}
