/** What every command shares: common options, and the exit status of a failure. */
@NullMarked
package io.rdmamap.cli.internal.command;

import org.jspecify.annotations.NullMarked;
