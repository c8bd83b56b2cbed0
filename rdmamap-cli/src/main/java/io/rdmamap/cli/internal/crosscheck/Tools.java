package io.rdmamap.cli.internal.crosscheck;

/** The programs to compare with. */
public interface Tools {
  /** Returns what a program printed. */
  String run(String... command) throws NoAnswer;

  /** Why a program gave no answer. It never quotes the program, whose words may name the host. */
  final class NoAnswer extends Exception {
    private static final long serialVersionUID = 1;

    public NoAnswer(String why) {
      super(why);
    }
  }
}
