/** The simulated physical layer: optics, bit errors, temperatures, PCIe errors and firmware. */
@NullMarked
package io.rdmamap.testkit.cable;

import org.jspecify.annotations.NullMarked;
