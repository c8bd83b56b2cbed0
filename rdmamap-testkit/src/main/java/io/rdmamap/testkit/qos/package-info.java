/** Simulated quality of service; start at {@link io.rdmamap.testkit.qos.FakeQos}. */
@NullMarked
package io.rdmamap.testkit.qos;

import org.jspecify.annotations.NullMarked;
