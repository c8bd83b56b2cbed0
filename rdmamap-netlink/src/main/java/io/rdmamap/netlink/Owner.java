package io.rdmamap.netlink;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.auto.value.AutoValue;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Who created a resource: a process, a kernel module, or neither. The kernel names nobody if the
 * creating thread has ended or is outside the reader's PID namespace.
 *
 * <p>Processes sort first, by ID, then modules, then the unknown owner.
 */
@AutoValue
public abstract class Owner implements Comparable<Owner> {
  private static final Comparator<Owner> ORDER =
      Comparator.<Owner>comparingLong(
              owner -> owner.pid().isPresent() ? owner.pid().getAsInt() : Long.MAX_VALUE)
          .thenComparing(owner -> owner.kernelModule().isEmpty())
          .thenComparing(owner -> owner.kernelModule().orElse(""))
          .thenComparing(owner -> owner.command().isEmpty())
          .thenComparing(owner -> owner.command().orElse(""))
          .thenComparingInt(owner -> owner.threadId().orElse(0));

  Owner() {}

  /** Returns a process whose command is not known. */
  public static Owner process(int pid) {
    return process(pid, Optional.empty());
  }

  /** Returns a process. */
  public static Owner process(int pid, String command) {
    return process(pid, Optional.of(command));
  }

  static Owner process(int pid, Optional<String> command) {
    checkArgument(pid > 0, "a process ID is positive, not %s", pid);
    return new AutoValue_Owner(OptionalInt.of(pid), OptionalInt.of(pid), command, Optional.empty());
  }

  /** Returns a kernel module. */
  public static Owner kernel(String module) {
    return new AutoValue_Owner(
        OptionalInt.empty(), OptionalInt.empty(), Optional.empty(), Optional.of(module));
  }

  /** Returns the owner that the kernel does not name. */
  public static Owner unknown() {
    return new AutoValue_Owner(
        OptionalInt.empty(), OptionalInt.empty(), Optional.empty(), Optional.empty());
  }

  /**
   * The process ID, in the reader's PID namespace. If {@code /proc} hides the process, this is the
   * thread's ID and there is no command.
   */
  public abstract OptionalInt pid();

  /** The thread that made the call, which is what {@code rdma resource} prints as the PID. */
  public abstract OptionalInt threadId();

  /** The process's short name. The process chooses it, so it can hold any character. */
  public abstract Optional<String> command();

  /** The kernel module, such as {@code nvme_rdma}. */
  public abstract Optional<String> kernelModule();

  /** Returns this process as seen through one of its threads. */
  public final Owner withThread(int threadId) {
    checkArgument(pid().isPresent(), "only a process has threads, not %s", this);
    checkArgument(threadId > 0, "a thread ID is positive, not %s", threadId);
    return new AutoValue_Owner(pid(), OptionalInt.of(threadId), command(), kernelModule());
  }

  /** Returns a value that is equal for all the threads of one process. */
  public final Owner wholeProcess() {
    return threadId().equals(pid()) ? this : withThread(pid().getAsInt());
  }

  @Override
  public final int compareTo(Owner other) {
    return ORDER.compare(this, other);
  }

  /** Returns {@code 315/rping}, {@code [ib_core]} or {@code -}. */
  @Override
  public final String toString() {
    return pid().isPresent()
        ? pid().getAsInt() + command().map(name -> "/" + name).orElse("")
        : kernelModule().map(name -> "[" + name + "]").orElse("-");
  }
}
