/** The Kubernetes driver for dynamic resource allocation. Start at {@link KubernetesDriver}. */
@NullMarked
package io.rdmamap.agent.dra;

import org.jspecify.annotations.NullMarked;
