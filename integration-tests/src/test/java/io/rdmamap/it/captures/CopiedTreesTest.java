package io.rdmamap.it.captures;

import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaPort;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Trees as people copy them give the answers of the original. */
@Tag("slow")
class CopiedTreesTest {
  @TempDir Path dir;

  static Stream<String> trees() {
    // The two recordings have the same shape, and thousands of files.
    return Trees.all().stream().filter(tree -> !tree.equals("linux-6.1"));
  }

  @ParameterizedTest
  @MethodSource("trees")
  void giveTheSameAnswers(String tree) throws IOException {
    Path original = Trees.unpack(tree, dir.resolve("original"));
    Facts facts = FileFacts.of(original);
    List<Object> answers = answers(original);
    for (Copying copying : Copying.values()) {
      // This fixture has its PCI addresses in the links alone, where a kernel also has a uevent.
      if (copying == Copying.LINKS_FLATTENED && tree.equals("rdma-exporter-sriov")) {
        continue;
      }
      Path copy = copying.copy(original, dir.resolve("copy"));
      SysfsTreesTest.checkSame(tree + ", " + copying, facts, CommandFacts.of(copy));
      assertWithMessage("%s, %s", tree, copying).that(answers(copy)).isEqualTo(answers);
      MoreFiles.deleteRecursively(copy, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static List<Object> answers(Path root) {
    RdmaHost host = RdmaHost.at(root);
    Inventory inventory = host.inventory();
    List<RdmaPort> ports = inventory.ports();
    return List.of(
        inventory.devices(),
        inventory.problems().stream().map(problem -> problem.path()).toList(),
        host.counters().problems().stream().map(problem -> problem.path()).toList(),
        ports.stream().flatMap(port -> port.netdevs().stream()).map(host::portsOf).toList(),
        ports.stream().map(port -> host.physicalNetdevsOf(port.id())).toList());
  }
}
