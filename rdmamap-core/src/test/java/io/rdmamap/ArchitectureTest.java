package io.rdmamap;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** The core's promises to the programs that embed it. */
class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.rdmamap");

  @Test
  void valuesKnowNothingOfTheReaders() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.rdmamap.device", "io.rdmamap.counter", "io.rdmamap.placement", "io.rdmamap.queue")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("io.rdmamap", "io.rdmamap.internal..", "java.nio.file..")
                .and(resideOutsideOfPackage("io.rdmamap.internal.text"))
                .and(resideOutsideOfPackage("io.rdmamap.internal.rails"))
                .and(resideOutsideOfPackage("io.rdmamap.internal.name"))
                .and(resideOutsideOfPackage("io.rdmamap.internal.match")))
        .check(CORE);
  }

  @Test
  void dependsOnGuavaAndAnnotationsAlone() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "",
            "java..",
            "io.rdmamap..",
            "com.google.common..",
            "org.jspecify..",
            "com.google.auto.value..",
            "com.google.errorprone.annotations..")
        .check(CORE);
  }

  @Test
  void oneClassTouchesAHostsFiles() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.internal\\.(fs\\.Io|capture\\.(AtomicFile|CaptureReader))")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.nio\\.file\\.Files|java\\.io\\.(File|FileInputStream|FileOutputStream|RandomAccessFile)")
        .check(CORE);
  }

  @Test
  void startsNoProcessOrThread() {
    noClasses()
        // A file system must name WatchService in order to refuse it.
        .that()
        .haveNameNotMatching(".*\\.Memory(FileSystem|Path)")
        // Only these two have threads of their own: daemons, which end when idle.
        .and()
        .haveNameNotMatching("io\\.rdmamap\\.(Deadline|job\\.Allocator)")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.lang\\.(Process.*|ref\\.Cleaner)|java\\.util\\.Timer"
                + "|java\\.nio\\.(file\\.WatchService|channels\\.Asynchronous.*Channel)"
                + "|.*\\.concurrent\\.(?!((Scheduled)?Future|Executor|MoreExecutors|ScheduledExecutorService)$)"
                + ".*(Executor|ForkJoin|Future|ThreadFactory).*")
        .orShould()
        .callCodeUnitWhere(
            DescribedPredicate.describe(
                "makes a process or a thread, or uses the common pool",
                call ->
                    call.getName().startsWith("parallel")
                        || (call.getTargetOwner().isEquivalentTo(Runtime.class)
                            && !call.getName().matches("getRuntime|availableProcessors"))
                        || (call.getTargetOwner().isAssignableTo(Thread.class)
                            && !call.getName()
                                .matches(
                                    "currentThread|interrupt(ed)?|getUncaughtExceptionHandler"))))
        .check(CORE);
  }

  @Test
  void usesNoNativeCode() {
    noMethods().should().haveModifier(JavaModifier.NATIVE).check(CORE);
    noClasses()
        .should()
        .callMethod(System.class, "load", String.class)
        .orShould()
        .callMethod(System.class, "loadLibrary", String.class)
        .check(CORE);
  }

  @Test
  void printsAndLogsNothing() {
    NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(CORE);
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching("java\\.util\\.logging\\..*|java\\.lang\\.System\\$Logger")
        .check(CORE);
  }
}
