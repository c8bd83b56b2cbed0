/**
 * The physical layer: error correction, transceivers, temperatures, PCIe errors and firmware
 * health. The netlink module's {@code CableReader} reads these values.
 */
@NullMarked
package io.rdmamap.cable;

import org.jspecify.annotations.NullMarked;
