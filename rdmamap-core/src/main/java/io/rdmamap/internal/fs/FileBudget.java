package io.rdmamap.internal.fs;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How many more files may be kept open. */
public final class FileBudget {
  private final @Nullable Descriptors process;
  private int most;
  private int held;

  /** Creates a budget of this many files under a root, or fewer if the process has little room. */
  public FileBudget(int most, Path root) {
    this.process =
        most > 0 && root.getFileSystem() == FileSystems.getDefault() ? new Descriptors() : null;
    this.most = most;
  }

  /** Returns how many files are open now. */
  public int held() {
    return held;
  }

  /** Gives up half of what is held now, for good, because the process has run out. */
  public void shrink() {
    most = held / 2;
  }

  boolean tryTake() {
    if (held >= most || (process != null && !process.tryTake())) {
      return false;
    }
    held++;
    return true;
  }

  void giveBack() {
    held--;
    if (process != null) {
      process.giveBack();
    }
  }
}
