package io.rdmamap.internal.fs;

/** How many more files may be kept open. */
public final class FileBudget {
  private int most;
  private int held;

  /** Creates a budget of this many files. */
  public FileBudget(int most) {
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
    if (held >= most) {
      return false;
    }
    held++;
    return true;
  }

  void giveBack() {
    held--;
  }
}
