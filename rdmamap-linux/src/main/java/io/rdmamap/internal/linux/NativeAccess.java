package io.rdmamap.internal.linux;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Chooses how this process calls the C library. Nothing native is loaded before the first use. */
public final class NativeAccess {
  /** No system call can be made in this process. The message says why, and what would help. */
  public static final class Unavailable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Unavailable(String message) {
      super(message);
    }
  }

  /** Tried once: a failure is slow, and only the first one names its cause. */
  private static final Supplier<Supplier<Binding>> CHOSEN = Suppliers.memoize(NativeAccess::choose);

  private NativeAccess() {}

  /**
   * Returns the JDK's foreign functions on JDK 22 and later, and else JNA. Every class of this
   * package throws as this does.
   *
   * @throws Unavailable if neither can be used, or this is not Linux
   */
  public static Binding binding() {
    return CHOSEN.get().get();
  }

  private static Supplier<Binding> choose() {
    String os = System.getProperty("os.name", "unknown");
    String processor = System.getProperty("os.arch", "unknown");
    // These processors number their errors and flags differently.
    if (!os.equals("Linux") || processor.matches("(mips|sparc|alpha|parisc).*")) {
      return refusal(os + " on " + processor + " is not supported");
    }
    List<String> causes = new ArrayList<>();
    if (Runtime.version().feature() >= ForeignBinding.FIRST_JDK) {
      try {
        if (!onlyJnaIsGranted()) {
          return usable(new ForeignBinding());
        }
      } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
        causes.add(
            "the JDK's foreign functions are not usable ("
                + Throwables.getRootCause(e)
                + "). They need --enable-native-access=io.rdmamap.linux, or ALL-UNNAMED on the"
                + " class path");
      }
    }
    try {
      return usable(new JnaBinding());
    } catch (LinkageError | RuntimeException e) {
      causes.add(
          "JNA is not usable ("
              + Throwables.getRootCause(e)
              + "). Before JDK 22, net.java.dev.jna:jna-jpms must be on the class or module path,"
              + " and be able to run a library from jna.tmpdir");
    }
    return refusal(String.join("; ", causes));
  }

  /** A program that grants native access to JNA alone would otherwise get the JDK's warning. */
  private static boolean onlyJnaIsGranted() throws ReflectiveOperationException {
    var granted = Module.class.getMethod("isNativeAccessEnabled");
    Module jna = ModuleLayer.boot().findModule("com.sun.jna").orElse(null);
    return jna != null
        && (Boolean) granted.invoke(jna)
        && !(Boolean) granted.invoke(NativeAccess.class.getModule());
  }

  private static Supplier<Binding> usable(Binding binding) {
    binding.function("close"); // Fails here, if at all, and not at some later call.
    return () -> binding;
  }

  private static Supplier<Binding> refusal(String why) {
    return () -> {
      throw new Unavailable(why);
    };
  }
}
