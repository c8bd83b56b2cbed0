package io.rdmamap.netlink;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Who created a resource: a process, a kernel module, or neither. The kernel names nobody if the
 * creating thread has ended or is outside the reader's PID namespace.
 *
 * <p>Processes sort first, by ID, then modules, then the unknown owner.
 *
 * @param pid the process ID, in the reader's PID namespace. If {@code /proc} hides the process,
 *     this is the thread's ID and there is no command.
 * @param threadId the thread that made the call, which {@code rdma resource} prints as the PID
 * @param command the process's short name. The process chooses it, so it can hold any character.
 * @param kernelModule the kernel module, such as {@code nvme_rdma}
 */
public record Owner(
    OptionalInt pid, OptionalInt threadId, Optional<String> command, Optional<String> kernelModule)
    implements Comparable<Owner> {
  private static final Comparator<Owner> ORDER =
      Comparator.<Owner>comparingLong(
              owner -> owner.pid().isPresent() ? owner.pid().getAsInt() : Long.MAX_VALUE)
          .thenComparing(owner -> owner.kernelModule().isEmpty())
          .thenComparing(owner -> owner.kernelModule().orElse(""))
          .thenComparing(owner -> owner.command().isEmpty())
          .thenComparing(owner -> owner.command().orElse(""))
          .thenComparingInt(owner -> owner.threadId().orElse(0));

  private static final Owner UNKNOWN =
      new Owner(OptionalInt.empty(), OptionalInt.empty(), Optional.empty(), Optional.empty());

  /** Returns a process whose command is not known. */
  public static Owner process(int pid) {
    return process(pid, Optional.empty());
  }

  public static Owner process(int pid, String command) {
    return process(pid, Optional.of(command));
  }

  static Owner process(int pid, Optional<String> command) {
    checkArgument(pid > 0, "a process ID is positive, not %s", pid);
    return new Owner(OptionalInt.of(pid), OptionalInt.of(pid), command, Optional.empty());
  }

  public static Owner kernel(String module) {
    return new Owner(
        OptionalInt.empty(), OptionalInt.empty(), Optional.empty(), Optional.of(module));
  }

  /** Returns the owner that the kernel does not name. */
  public static Owner unknown() {
    return UNKNOWN;
  }

  /** Returns this process as seen through one of its threads. */
  public Owner withThread(int threadId) {
    checkArgument(pid().isPresent(), "only a process has threads, not %s", this);
    checkArgument(threadId > 0, "a thread ID is positive, not %s", threadId);
    return new Owner(pid(), OptionalInt.of(threadId), command(), kernelModule());
  }

  /** Returns a value that is equal for all the threads of one process. */
  public Owner wholeProcess() {
    return threadId().equals(pid()) ? this : withThread(pid().getAsInt());
  }

  @Override
  public int compareTo(Owner other) {
    return ORDER.compare(this, other);
  }

  /** Returns {@code 315/rping}, {@code [ib_core]} or {@code -}. */
  @Override
  public String toString() {
    return pid().isPresent()
        ? pid().getAsInt() + command().map(name -> "/" + name).orElse("")
        : kernelModule().map(name -> "[" + name + "]").orElse("-");
  }
}
