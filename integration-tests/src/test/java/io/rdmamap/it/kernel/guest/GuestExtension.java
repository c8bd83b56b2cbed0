package io.rdmamap.it.kernel.guest;

import static com.google.common.truth.Truth.assertWithMessage;

import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Keeps the kernel tests off the developer's own machine, hands out {@link Guest}, and fails a test
 * that leaves a device behind. It is registered for every test, so that none can forget it.
 */
public final class GuestExtension
    implements ExecutionCondition, ParameterResolver, BeforeEachCallback, AfterEachCallback {
  /** The test that could not take its changes back. Later failures would only be its echo. */
  private static String spoiledBy;

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    if (spoiledBy != null) {
      return ConditionEvaluationResult.disabled(spoiledBy + " left the guest unusable");
    }
    boolean needsGuest =
        context.getTestClass().filter(c -> c.getName().startsWith(Launcher.PACKAGE)).isPresent();
    return needsGuest && !Launcher.isRunning()
        ? ConditionEvaluationResult.disabled("needs a real kernel: run bin/kernel-tests")
        : ConditionEvaluationResult.enabled(null);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Guest.class;
  }

  @Override
  public Guest resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return store(context).computeIfAbsent(Guest.class, unused -> new Guest(), Guest.class);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    if (Launcher.isRunning()) {
      store(context).put("links", links());
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (!Launcher.isRunning()) {
      return;
    }
    spoiledBy = context.getDisplayName();
    Guest guest = store(context).remove(Guest.class, Guest.class);
    if (guest != null) {
      guest.close();
    }
    assertWithMessage("devices, netdevs and namespaces after the test")
        .that(links())
        .isEqualTo(store(context).get("links"));
    spoiledBy = null;
  }

  private static Store store(ExtensionContext context) {
    return context.getStore(Namespace.create(GuestExtension.class, context.getUniqueId()));
  }

  private static List<String> links() {
    return Stream.of("/sys/class/infiniband", "/sys/class/net", "/run/netns")
        .map(File::new)
        .filter(File::isDirectory)
        .flatMap(dir -> Stream.of(dir.list()))
        .sorted()
        .toList();
  }
}
