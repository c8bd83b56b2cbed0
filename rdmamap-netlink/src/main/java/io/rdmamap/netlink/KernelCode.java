package io.rdmamap.netlink;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A member of a set that later kernels may extend, and so cannot be an enum. */
abstract class KernelCode {
  private final int code;
  private final String name;

  KernelCode(int code, String name) {
    this.code = code;
    this.name = name;
  }

  /** Returns the constant with a code, or else a new member named like {@code UNKNOWN_42}. */
  static <T extends KernelCode> T withCode(
      List<T> constants, int code, BiFunction<Integer, String, T> create) {
    checkArgument(code >= 0, "a kernel code is not negative: %s", code);
    for (T constant : constants) {
      if (constant.code() == code) {
        return constant;
      }
    }
    return create.apply(code, "UNKNOWN_" + code);
  }

  public int code() {
    return code;
  }

  /** Returns the name, as the kernel spells it where it has one. */
  public String name() {
    return name;
  }

  @Override
  @SuppressWarnings("EqualsGetClass") // Each final subclass is a set of its own.
  public boolean equals(@Nullable Object other) {
    return other != null && other.getClass() == getClass() && ((KernelCode) other).code == code;
  }

  @Override
  public int hashCode() {
    return code;
  }

  @Override
  public String toString() {
    return name;
  }
}
