package io.rdmamap.device;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A member of a set that later kernels may extend, and so cannot be an enum. A value that this
 * library does not know keeps the name that the kernel gave it. Compare with {@code equals}.
 */
abstract class OpenName {
  static final int NO_CODE = -1;
  static final String UNKNOWN_NAME = "UNKNOWN";

  private final int code;
  private final String name;

  /** Creates a member with the kernel's code, or -1 if it has none. */
  OpenName(int code, String name) {
    this.code = code;
    this.name = requireNonNull(name);
  }

  /** Returns the name, as the kernel spells it where it has one. */
  public String name() {
    return name;
  }

  /** Returns false for {@code UNKNOWN}, which stands for a value that is absent or unreadable. */
  public boolean isKnown() {
    return code != NO_CODE || !name.equals(UNKNOWN_NAME);
  }

  /** Returns the kernel's code, if it has one. */
  final OptionalInt optionalCode() {
    return code == NO_CODE ? OptionalInt.empty() : OptionalInt.of(code);
  }

  /** Finds a constant by its code or, when there is no code, by its name in any spelling. */
  static <T extends OpenName> @Nullable T find(T[] constants, int code, String name) {
    for (T constant : constants) {
      OpenName known = constant;
      if (code == NO_CODE ? fold(known.name).equals(fold(name)) : known.code == code) {
        return constant;
      }
    }
    return null;
  }

  static int checkCode(int code) {
    checkArgument(code >= 0, "a kernel code is not negative: %s", code);
    return code;
  }

  private static String fold(String name) {
    return name.replace("_", "").replace(" ", "").toLowerCase(Locale.ROOT);
  }

  @Override
  @SuppressWarnings("EqualsGetClass") // Each final subclass is a set of its own.
  public boolean equals(@Nullable Object other) {
    return other != null
        && other.getClass() == getClass()
        && ((OpenName) other).code == code
        && ((OpenName) other).name.equals(name);
  }

  @Override
  public int hashCode() {
    return 31 * code + name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
