package io.rdmamap.cli.internal.crosscheck;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.linux.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Runs this machine's programs, each within a time limit. */
record InstalledTools(String searchPath, int limitSeconds) implements Tools {
  @Override
  public String run(String... command) throws NoAnswer {
    Path file =
        Program.find(command[0], searchPath).orElseThrow(() -> new NoAnswer("is not installed"));
    try {
      var program = new Program(file, Duration.ofSeconds(limitSeconds));
      Program.Result result = program.run(List.of(command).subList(1, command.length));
      if (result.status() != 0) {
        throw new NoAnswer("exited with status " + result.status());
      }
      return result.output();
    } catch (RdmaException e) {
      throw new NoAnswer(
          e.kind() == Problem.Kind.TIMED_OUT
              ? "gave no answer in " + limitSeconds + " s"
              : "could not be run to its end");
    }
  }
}
