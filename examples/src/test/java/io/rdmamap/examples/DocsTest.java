package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual true: its Java is compiled, and its links lead somewhere. */
class DocsTest {
  private static final Path PROJECT = Path.of(System.getProperty("rdmamap.project"));
  private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

  static List<Path> pages() throws IOException {
    Stream<Path> top =
        Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md").map(PROJECT::resolve);
    return Stream.concat(top, filesUnder("docs").stream()).toList();
  }

  private static List<Path> filesUnder(String folder) throws IOException {
    try (Stream<Path> files = Files.walk(PROJECT.resolve(folder))) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private static List<String> code(String text) {
    return text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void javaIsQuotedFromTheExamples(Path page) throws IOException {
    List<String> examples = new ArrayList<>();
    for (Path source :
        Iterables.concat(
            filesUnder("examples/src"),
            filesUnder("examples/spring-boot/src"),
            filesUnder("rdmamap-spark/src/test"))) {
      examples.addAll(code(Files.readString(source)));
    }
    for (Matcher block = JAVA_BLOCK.matcher(Files.readString(page)); block.find(); ) {
      assertWithMessage("no example has these lines:\n%s", block.group(1))
          .that(Collections.indexOfSubList(examples, code(block.group(1))))
          .isAtLeast(0);
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(Path page) throws IOException {
    for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertWithMessage(link.group()).that(Files.exists(target)).isTrue();
      if (link.group(2) != null) {
        assertWithMessage(link.group()).that(anchors(target)).contains(link.group(2));
      }
    }
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line ->
                line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip().replace(' ', '-'))
        .toList();
  }

  @Test
  void readmeListsEveryPage() throws IOException {
    String readme = Files.readString(PROJECT.resolve("README.md"));
    for (Path page : filesUnder("docs")) {
      assertThat(readme).contains("(docs/" + page.getFileName() + ")");
    }
  }
}
