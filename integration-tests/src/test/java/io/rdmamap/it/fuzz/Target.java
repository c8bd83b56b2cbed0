package io.rdmamap.it.fuzz;

import java.io.IOException;
import java.util.List;
import java.util.Objects;

/** A parser, and what must hold of it whatever the input. */
public interface Target {
  /** Returns sound inputs for the fuzzer to start from. */
  List<byte[]> seeds() throws IOException;

  /** Throws if the parser mishandles the input. */
  void check(byte[] input) throws IOException;

  /** As Truth's assertions, which are too slow to run millions of times. */
  static void require(boolean holds, String claim, Object subject) {
    if (!holds) {
      throw new AssertionError("not so: " + claim + ", of " + subject);
    }
  }

  static void requireEqual(Object actual, Object expected, String what) {
    if (!Objects.equals(actual, expected)) {
      throw new AssertionError(what + ": expected " + expected + " but got " + actual);
    }
  }
}
