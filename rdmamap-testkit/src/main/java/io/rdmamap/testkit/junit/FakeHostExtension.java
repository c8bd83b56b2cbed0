package io.rdmamap.testkit.junit;

import static com.google.common.base.Preconditions.checkNotNull;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.net.URL;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * Builds a {@link FakeHost} before each test and points {@link RdmaDevices} at it, for every
 * thread. Tests and their {@code @BeforeEach} and {@code @AfterEach} methods can take the {@code
 * FakeHost} or its {@link RdmaHost} as a parameter. Afterwards it restores {@code RdmaDevices}, and
 * fails a test that left a file open.
 *
 * <p>There is one {@code RdmaDevices} in a process, so under parallel execution the tests that
 * redirect it take turns. Instances are immutable.
 */
public final class FakeHostExtension
    implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
  /**
   * The JUnit resource that {@link WithFakeHost} locks. A test that must see the real host while
   * others run in parallel can lock it too.
   */
  public static final String RESOURCE = "io.rdmamap.RdmaDevices";

  // A registered extension cannot declare a JUnit resource, so the turns need a lock of their own.
  private static final ReentrantLock TURN = new ReentrantLock(true);
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(FakeHostExtension.class);

  private final FakeHost.@Nullable Builder builder;
  private final boolean overrides;
  private final boolean checksHandles;

  /** Not AutoCloseable: whether JUnit would close it depends on JUnit's version. */
  private record Running(
      FakeHostExtension owner, FakeHost fake, @Nullable AutoCloseable override) {}

  /** For {@code @ExtendWith}: simulates what {@link WithFakeHost} says, or its default. */
  public FakeHostExtension() {
    this(null, true, true);
  }

  private FakeHostExtension(
      FakeHost.@Nullable Builder builder, boolean overrides, boolean checksHandles) {
    this.builder = builder;
    this.overrides = overrides;
    this.checksHandles = checksHandles;
  }

  /** For {@code @RegisterExtension}: builds this host anew for each test. */
  public static FakeHostExtension of(FakeHost.Builder builder) {
    return new FakeHostExtension(checkNotNull(builder), true, true);
  }

  /** Returns an extension that leaves {@link RdmaDevices} alone, so its tests run in parallel. */
  public FakeHostExtension withoutOverride() {
    return new FakeHostExtension(builder, false, checksHandles);
  }

  /** Returns an extension that lets a test leave files open. */
  public FakeHostExtension allowingOpenHandles() {
    return new FakeHostExtension(builder, overrides, false);
  }

  @Override
  @SuppressWarnings("LockNotBeforeTry") // Held until afterEach.
  public void beforeEach(ExtensionContext context) throws InterruptedException {
    if (running(context) != null) {
      throw new ExtensionConfigurationException(
          "this test has two FakeHostExtensions; use either @WithFakeHost or @RegisterExtension");
    }
    FakeHost fake = builder == null ? annotated(context) : builder.build();
    AutoCloseable override = null;
    if (overrides) {
      TURN.lockInterruptibly();
      override = RdmaDevices.override(fake.host());
    }
    context.getStore(NAMESPACE).put(Running.class, new Running(this, fake, override));
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    Running running = running(context);
    if (running == null || running.owner() != this) {
      return;
    }
    context.getStore(NAMESPACE).remove(Running.class);
    try (FakeHost fake = running.fake();
        AutoCloseable override = running.override()) {
      if (checksHandles && context.getExecutionException().isEmpty()) {
        fake.assertNoOpenHandles();
      }
    } finally {
      if (overrides) {
        TURN.unlock();
      }
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == FakeHost.class || type == RdmaHost.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Running running = running(context);
    if (running == null) {
      throw new ParameterResolutionException(
          "a FakeHost lives for one test: take it in a @Test, @BeforeEach or @AfterEach method,"
              + " not in a constructor or @BeforeAll");
    }
    FakeHost fake = running.fake();
    return parameter.getParameter().getType() == FakeHost.class ? fake : fake.host();
  }

  private static @Nullable Running running(ExtensionContext context) {
    return context.getStore(NAMESPACE).get(Running.class, Running.class);
  }

  private static FakeHost annotated(ExtensionContext test) {
    for (ExtensionContext at = test; at != null; at = at.getParent().orElse(null)) {
      Optional<WithFakeHost> found =
          at.getElement().flatMap(e -> AnnotationSupport.findAnnotation(e, WithFakeHost.class));
      if (found.isPresent()) {
        String capture = found.get().capture();
        return capture.isEmpty()
            ? FakeHost.of(found.get().value())
            : replay(at.getRequiredTestClass(), capture);
      }
    }
    return FakeHost.of(HostPreset.ROCE_SERVER);
  }

  private static FakeHost replay(Class<?> testClass, String resource) {
    URL capture = testClass.getResource(resource);
    if (capture == null) {
      throw new ExtensionConfigurationException(
          "no resource " + resource + " for " + testClass + "; a leading / starts from the root");
    }
    return FakeHost.builder().capture(capture).build();
  }
}
