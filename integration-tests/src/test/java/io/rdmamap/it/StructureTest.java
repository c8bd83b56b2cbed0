package io.rdmamap.it;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import io.rdmamap.support.Shared;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Which packages use which. It reads the sources, so that it sees the modules not yet built. */
class StructureTest {
  private static final Pattern COMMENT_OR_TEXT =
      Pattern.compile(
          "(?s)/\\*.*?\\*/|//[^\\n]*|\"\"\".*?\"\"\"|\"(?:\\\\.|[^\"\\\\])*+\"|'(?:\\\\.|[^'\\\\])++'");
  private static final Pattern TYPE = Pattern.compile("(io\\.rdmamap(?:\\.[a-z]\\w*)*)\\.[A-Z]");
  private static final List<Use> USES = new ArrayList<>();

  private record Use(String from, String file, String to) {}

  @BeforeAll
  static void readEveryModule() throws IOException {
    try (DirectoryStream<Path> modules = Files.newDirectoryStream(Shared.project())) {
      for (Path module : modules) {
        Path root = module.resolve("src/main/java");
        if (Files.isDirectory(root.resolve("io"))) {
          try (Stream<Path> files = Files.walk(root.resolve("io"))) {
            for (Path file : files.filter(each -> each.toString().endsWith(".java")).toList()) {
              read(root, file);
            }
          }
        }
      }
    }
    assertThat(USES.stream().map(Use::from))
        .containsAtLeast("io.rdmamap", "io.rdmamap.cli", "io.rdmamap.spark");
  }

  private static void read(Path root, Path file) throws IOException {
    String from = root.relativize(file.getParent()).toString().replace('/', '.');
    TYPE.matcher(COMMENT_OR_TEXT.matcher(Files.readString(file)).replaceAll(" "))
        .results()
        .map(type -> new Use(from, file.getFileName().toString(), type.group(1)))
        .filter(use -> !use.to.equals(from))
        .distinct()
        .forEach(USES::add);
  }

  @Test
  void noPackageIsInACycle() {
    MutableGraph<String> packages = GraphBuilder.directed().build();
    USES.forEach(use -> packages.putEdge(use.from, use.to));
    assertWithMessage("uses that lie on a cycle")
        .that(
            USES.stream().filter(use -> Graphs.reachableNodes(packages, use.to).contains(use.from)))
        .isEmpty();
  }

  @Test
  void theCommandUsesNoOtherModulesInternals() {
    assertThat(
            USES.stream()
                .filter(use -> use.from.startsWith("io.rdmamap.cli"))
                .filter(
                    use -> use.to.contains(".internal") && !use.to.startsWith("io.rdmamap.cli")))
        .isEmpty();
  }
}
