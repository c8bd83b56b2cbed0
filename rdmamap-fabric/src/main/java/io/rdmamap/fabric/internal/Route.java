package io.rdmamap.fabric.internal;

/**
 * How a request is addressed.
 *
 * @param keyIndex the slot of the local port's P_Key table whose key it carries
 */
public record Route(int lid, int keyIndex, int serviceLevel) {}
