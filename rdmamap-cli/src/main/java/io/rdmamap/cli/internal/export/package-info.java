/** What Kubernetes and container runtimes read. */
@NullMarked
package io.rdmamap.cli.internal.export;

import org.jspecify.annotations.NullMarked;
