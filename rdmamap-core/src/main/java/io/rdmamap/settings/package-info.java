/**
 * How a host is set up round its adapters: netdevs, PCI paths and the limits of a process. {@code
 * RdmaSettings} reads them.
 */
@NullMarked
package io.rdmamap.settings;

import org.jspecify.annotations.NullMarked;
