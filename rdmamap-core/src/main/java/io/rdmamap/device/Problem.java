package io.rdmamap.device;

import com.google.auto.value.AutoValue;

/** Something that could not be read. It cost only the value that the path holds. */
@AutoValue
public abstract class Problem {
  Problem() {}

  /** Returns a problem with the given path and cause. */
  public static Problem of(String path, String message) {
    return new AutoValue_Problem(path, message);
  }

  /** The path as the host itself names it, such as {@code /sys/class/infiniband/mlx5_0/fw_ver}. */
  public abstract String path();

  /** The cause, for people. Its wording may change. */
  public abstract String message();

  @Override
  public final String toString() {
    return path() + ": " + message();
  }
}
