/** A simulated host for each test, under JUnit Jupiter 5 or 6. */
@NullMarked
package io.rdmamap.testkit.junit;

import org.jspecify.annotations.NullMarked;
