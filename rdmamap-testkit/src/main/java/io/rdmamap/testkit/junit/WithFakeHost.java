package io.rdmamap.testkit.junit;

import io.rdmamap.testkit.HostPreset;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Runs a test, or each test of a class, on a fresh simulated host, through {@link
 * FakeHostExtension}. The annotation nearest to the test decides.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(FakeHostExtension.class)
@ResourceLock(FakeHostExtension.RESOURCE)
public @interface WithFakeHost {
  /** The host to simulate, unless {@link #capture()} is given. */
  HostPreset value() default HostPreset.ROCE_SERVER;

  /** A capture to replay: a resource, named as for the test class's {@code getResource}. */
  String capture() default "";
}
