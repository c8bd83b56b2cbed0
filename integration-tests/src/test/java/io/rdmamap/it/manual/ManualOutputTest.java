package io.rdmamap.it.manual;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.support.Shared;
import io.rdmamap.support.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's console blocks are what the command prints. A line of dots stands for any lines. */
class ManualOutputTest {
  private static final Pattern BLOCK =
      Pattern.compile("```console\n\\$ rdmamap ([^\n]*)\n(.*?)```", Pattern.DOTALL);

  static List<Arguments> blocks() throws IOException {
    List<Path> pages = new ArrayList<>(List.of(Shared.project().resolve("README.md")));
    try (Stream<Path> docs = Files.list(Shared.project().resolve("docs"))) {
      docs.sorted().forEach(pages::add);
    }
    List<Arguments> blocks = new ArrayList<>();
    for (Path page : pages) {
      BLOCK
          .matcher(Files.readString(page))
          .results()
          .forEach(block -> blocks.add(Arguments.of(block.group(1), block.group(2))));
    }
    return blocks;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("blocks")
  void isWhatTheCommandPrints(String call, String shown) {
    assertThat(call).contains("--simulate");
    String expected =
        shown
            .lines()
            .map(line -> line.equals("...") ? "(?s:.*)" : Pattern.quote(line) + "\n")
            .collect(Collectors.joining());
    assertThat(Outcome.ofRdmamap(call.split(" ", -1)).out()).matches(expected);
  }
}
