package io.rdmamap.fabric;

import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.linux.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Runs this machine's programs. No failure quotes one, since its words may name the host. */
record InstalledTools(String searchPath, int limitSeconds) {
  /** Each run has the host's deadline to itself, so that a slow tool costs no other its answer. */
  String runOn(RdmaHost host, String... command) {
    if (!host.isLive()) {
      throw new RdmaException("was not run, as this host is not the running kernel's");
    }
    try {
      return Deadline.within(host, String.join(" ", command), () -> run(command));
    } catch (RdmaException e) {
      throw e instanceof NoAnswer ? e : new RdmaException("gave no answer in time");
    }
  }

  String run(String... command) {
    Path file =
        Program.find(command[0], searchPath).orElseThrow(() -> new NoAnswer("is not installed"));
    Program.Result result;
    try {
      var program = new Program(file, Duration.ofSeconds(limitSeconds));
      result = program.run(List.of(command).subList(1, command.length));
    } catch (RdmaException e) {
      throw new NoAnswer(
          e.kind() == Problem.Kind.TIMED_OUT
              ? "gave no answer in " + limitSeconds + " s"
              : "could not be run to its end");
    }
    if (result.status() != 0) {
      throw new NoAnswer("exited with status " + result.status());
    }
    return result.output();
  }

  private static final class NoAnswer extends RdmaException {
    private static final long serialVersionUID = 1;

    NoAnswer(String why) {
      super(why);
    }
  }
}
