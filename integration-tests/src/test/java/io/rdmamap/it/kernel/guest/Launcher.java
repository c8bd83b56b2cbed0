package io.rdmamap.it.kernel.guest;

import static java.util.stream.Collectors.joining;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectPackage;

import com.google.common.base.Splitter;
import java.util.regex.Pattern;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the kernel tests that match a pattern. {@code bin/kernel-tests} starts it in the guest. */
public final class Launcher {
  static final String PACKAGE = "io.rdmamap.it.kernel";

  private static volatile boolean running;

  private Launcher() {}

  static boolean isRunning() {
    return running;
  }

  public static void main(String[] args) {
    running = true;
    Pattern wanted = compile(args[0]);
    PostDiscoveryFilter filter = test -> FilterResult.includedIf(matches(test, wanted));
    Report report = new Report();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectPackage(PACKAGE))
                .filters(EngineFilter.includeEngines("junit-jupiter"), filter)
                .configurationParameter(
                    ClassOrderer.DEFAULT_ORDER_PROPERTY_NAME,
                    ClassOrderer.ClassName.class.getName())
                .build(),
            report);
    System.exit(report.finish(args[0]) ? 0 : 1);
  }

  private static boolean matches(TestDescriptor test, Pattern wanted) {
    return !(test.getSource().orElse(null) instanceof MethodSource method)
        || wanted
            .matcher(method.getJavaClass().getSimpleName() + "#" + method.getMethodName())
            .matches();
  }

  /** Compiles {@code Class[#method],...}, in which a star stands for any text. */
  private static Pattern compile(String globs) {
    return Pattern.compile(
        Splitter.on(',')
            .trimResults()
            .splitToStream(globs)
            .map(glob -> glob.contains("#") ? glob : glob + "#*")
            .map(glob -> Pattern.quote(glob).replace("*", "\\E.*\\Q"))
            .collect(joining("|")));
  }
}
