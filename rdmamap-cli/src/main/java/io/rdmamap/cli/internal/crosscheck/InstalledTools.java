package io.rdmamap.cli.internal.crosscheck;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs this machine's programs, with no shell and within a time limit. */
final class InstalledTools implements Tools {
  private final String searchPath;
  private final int limitSeconds;

  InstalledTools(String searchPath, int limitSeconds) {
    this.searchPath = searchPath;
    this.limitSeconds = limitSeconds;
  }

  @Override
  public String run(String... command) throws NoAnswer {
    List<String> words = new ArrayList<>(List.of(command));
    words.set(0, find(command[0]).toString());
    try {
      // Only its owner can read such a file, and unlike a pipe it needs no thread to drain it.
      Path printed = Files.createTempFile("rdmamap", null);
      try {
        runInto(printed, words);
        return new String(Files.readAllBytes(printed), UTF_8);
      } finally {
        Files.delete(printed);
      }
    } catch (IOException e) {
      throw new NoAnswer("could not be started, or there is no temporary folder to write to");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new NoAnswer("was interrupted");
    }
  }

  private void runInto(Path printed, List<String> words)
      throws IOException, InterruptedException, NoAnswer {
    ProcessBuilder builder =
        new ProcessBuilder(words).redirectOutput(printed.toFile()).redirectError(Redirect.DISCARD);
    builder.environment().put("LC_ALL", "C");
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(limitSeconds, SECONDS)) {
        throw new NoAnswer("gave no answer in " + limitSeconds + " s");
      } else if (process.exitValue() != 0) {
        throw new NoAnswer("exited with status " + process.exitValue());
      }
    } finally {
      process.destroyForcibly();
    }
  }

  private Path find(String name) throws NoAnswer {
    for (String folder : Splitter.on(':').split(searchPath)) {
      // A relative entry would run whatever lies in the working directory.
      if (folder.startsWith("/") && Files.isExecutable(Path.of(folder, name))) {
        return Path.of(folder, name);
      }
    }
    throw new NoAnswer("is not installed");
  }
}
