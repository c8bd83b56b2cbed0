package io.rdmamap.micrometer;

/** Something that can fail or hang by itself. Its {@link Worker} makes one call at a time. */
interface Source {
  void read(Readout readout);

  default void close() {}
}
