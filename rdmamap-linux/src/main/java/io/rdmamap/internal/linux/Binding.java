package io.rdmamap.internal.linux;

import java.nio.ByteBuffer;

/**
 * A way to call C. Every function that we need takes up to six integers or pointers and returns
 * one, and Linux's calling conventions let a function ignore surplus arguments, so one signature
 * serves them all. Implementations are thread-safe.
 */
public interface Binding {
  /** How many arguments {@link #call} takes. */
  int ARGUMENTS = 6;

  /**
   * Returns the address of a function as the process's own code would find it, so that one from
   * {@code LD_PRELOAD} comes before the C library's.
   */
  long function(String name);

  /** Returns the whole result register: cast it where the function returns an {@code int}. */
  long call(long function, long[] arguments);

  /** Returns {@code errno} as this thread's last {@link #call} left it. */
  int errno();

  /** Returns native memory as a buffer, which must not be used after the memory is freed. */
  ByteBuffer view(long address, int bytes);

  /** Returns the size of a pointer, and of a C {@code long}. */
  int wordBytes();
}
