package io.rdmamap.netlink.internal.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a thread's process and its command in {@code /proc}. */
public record Processes(Path proc, long self) {
  public record Task(int pid, Optional<String> command) {}

  static final Processes OWN = new Processes(Path.of("/proc"), ProcessHandle.current().pid());

  // The kernel escapes a line feed in the name above this line, but not a carriage return.
  private static final Pattern TGID = Pattern.compile("\nTgid:\\s*([1-9]\\d{0,8})\n");

  Task ownerOf(int threadId) {
    int pid = threadId;
    try {
      // Where /proc belongs to another PID namespace, its numbers are other processes.
      if (Files.readSymbolicLink(proc.resolve("self")).toString().equals(Long.toString(self))) {
        Matcher tgid = TGID.matcher(new String(read(threadId, "status"), ISO_8859_1));
        if (tgid.find()) {
          pid = Integer.parseInt(tgid.group(1));
          String comm = new String(read(pid, "comm"), UTF_8);
          String command = comm.endsWith("\n") ? comm.substring(0, comm.length() - 1) : comm;
          return new Task(pid, Optional.of(command));
        }
      }
    } catch (IOException endedOrHidden) {
      // What was learnt so far is the answer.
    }
    return new Task(pid, Optional.empty());
  }

  private byte[] read(int id, String file) throws IOException {
    return Files.readAllBytes(proc.resolve(id + "/" + file));
  }
}
