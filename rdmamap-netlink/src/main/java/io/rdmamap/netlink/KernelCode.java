package io.rdmamap.netlink;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A member of a numbered set that later kernels may extend, and so cannot be an enum. */
abstract class KernelCode {
  private final int code;
  private final String name;

  KernelCode(int code, String name) {
    this.code = code;
    this.name = name;
  }

  static <T extends KernelCode> T find(
      List<T> known, int code, BiFunction<Integer, String, T> unknown) {
    checkArgument(code >= 0, "a kernel code is not negative: %s", code);
    for (int i = 0; i < known.size(); i++) {
      if (known.get(i).code() == code) {
        return known.get(i);
      }
    }
    return unknown.apply(code, "UNKNOWN_" + code);
  }

  /** Returns the kernel's code. */
  public int code() {
    return code;
  }

  /** Returns the name of the constant. */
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
