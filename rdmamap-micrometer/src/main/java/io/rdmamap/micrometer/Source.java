package io.rdmamap.micrometer;

/**
 * Something that can fail or hang by itself. It gets one read at a time, and may be closed during
 * one.
 */
interface Source {
  void read(Readout readout);

  default void close() {}
}
