package io.rdmamap.internal.fs;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How many more files may be kept open. Each thread needs a {@link #part} of its own. */
public final class FileBudget {
  private final @Nullable Descriptors process;
  private final @Nullable FileBudget whole;
  private int most;
  private int held;

  /** Creates a budget of this many files under a root, or fewer if the process has little room. */
  public FileBudget(int most, Path root) {
    checkArgument(most >= 0, "the number of open files is not negative: %s", most);
    this.process =
        most > 0 && root.getFileSystem() == FileSystems.getDefault() ? new Descriptors() : null;
    this.whole = null;
    this.most = most;
  }

  private FileBudget(FileBudget whole) {
    this.process = null;
    this.whole = whole;
    this.most = whole.most;
  }

  /** Returns a budget for one more thread, which draws on this one. */
  public FileBudget part() {
    return new FileBudget(this);
  }

  public boolean isEmpty() {
    return most == 0;
  }

  public int held() {
    return held;
  }

  /** Gives up half of what is held now, for good, because the process has run out. */
  public void shrink() {
    most = held / 2;
  }

  synchronized boolean tryTake() {
    if (held >= most
        || (process != null && !process.tryTake())
        || (whole != null && !whole.tryTake())) {
      return false;
    }
    held++;
    return true;
  }

  synchronized void giveBack() {
    held--;
    if (process != null) {
      process.giveBack();
    } else if (whole != null) {
      whole.giveBack();
    }
  }
}
