package io.rdmamap.it.compatibility;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.capture.Capture;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Captures that earlier releases wrote still give every value that their own commands gave for
 * them.
 */
@Tag("slow")
class EarlierCapturesTest {
  private static final String ABSENT = "absent";

  /** The lists that may gain entries, and what tells one entry from another. */
  private static final ImmutableMap<String, String> KEYS =
      ImmutableMap.of(
          "metrics", "name",
          "samples", "labels",
          "skipped", "rule");

  /** What may differ, as patterns of "CAPTURE CALL/PATH: OLD -> NEW". */
  private static final ImmutableList<String> ALLOWED =
      ImmutableList.of(
          // Not results: the time that a sample took, and the prose of a metric's help.
          ".*/metrics\\[rdma_sample_duration_seconds]/samples\\[\\{}]/value: .* -> [\\d.E-]+",
          ".*/metrics\\[\\w+]/help: .* -> \".+\"",
          // Corrected: rxe does count these, as send_err and rcvd_rnr_err, so the rules now run.
          "0.1.0/laptop\\S* doctor .*/skipped\\[(tx-discards|receiver-not-ready)]: .* -> absent",
          // Corrected: a link's errors are exported once, by its PF, and a level is no counter.
          "0.1.0/sriov-host\\S* metrics.*/samples\\[\\{device:mlx5_[1-5],port:1}]: .*value.:0} -> absent",
          "0.1.0/every-counter metrics.*/metrics\\[rdma_hw_current_rate_total]: .* -> absent",
          // A new rule notes the pod's device that has no node. The verdict stays.
          "0.1.0/pod\\S* doctor .*/findings\\[0]: absent -> \\{.rule.:.port-usable.,.severity.:.NOTE.*");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.1.0/laptop",
        "0.1.0/laptop-masked",
        "0.1.0/roce-server",
        "0.1.0/roce-server-masked",
        "0.1.0/gpu-node",
        "0.1.0/gpu-node-masked",
        "0.1.0/sriov-host",
        "0.1.0/sriov-host-masked",
        "0.1.0/pod",
        "0.1.0/pod-masked",
        "0.1.0/every-counter",
        "0.2.0/roce-server",
        "0.2.0/roce-server-masked",
        "0.2.0/b200-node-masked",
        "0.2.0/switchdev",
        "0.2.0/connectx8"
      })
  void everyValueIsStillThere(String name) throws IOException {
    Path capture = Files.write(folder.resolve("host.capture"), resource(name + ".capture.gz"));
    JsonNode answers = Outcome.parse(new String(resource(name + ".json.gz"), UTF_8));
    assertThat(answers.size()).isAtLeast(2);

    List<String> changes = new ArrayList<>();
    for (Map.Entry<String, JsonNode> answer : answers.properties()) {
      List<String> words = new ArrayList<>(Splitter.on(' ').splitToList(answer.getKey()));
      words.addAll(List.of("--json", "--root", capture.toString()));
      JsonNode now = Outcome.ofRdmamap(words.toArray(String[]::new)).json();
      compare(name + " " + answer.getKey(), answer.getValue(), now, changes);
    }
    changes.removeIf(change -> ALLOWED.stream().anyMatch(change::matches));
    assertThat(changes).isEmpty();

    try (FakeHost fake = FakeHost.load(capture)) {
      assertThat(fake.host().deviceNames()).isNotEmpty();
      assertThat(fake.host().inventory().devices())
          .isEqualTo(Capture.replay(capture).inventory().devices());
    }
  }

  private static void compare(String path, JsonNode old, JsonNode now, List<String> changes) {
    String field = KEYS.get(path.substring(path.lastIndexOf('/') + 1));
    if (old.isObject() && now.isObject()) {
      for (Map.Entry<String, JsonNode> one : old.properties()) {
        compare(path + "/" + one.getKey(), one.getValue(), now.path(one.getKey()), changes);
      }
    } else if (old.isArray() && now.isArray() && field != null) {
      Map<String, JsonNode> entries = byKey(now, field);
      byKey(old, field)
          .forEach(
              (key, entry) ->
                  compare(
                      path + "[" + key + "]",
                      entry,
                      entries.getOrDefault(key, now.path(ABSENT)),
                      changes));
    } else if (old.isArray() && now.isArray()) {
      for (int i = 0; i < Math.max(old.size(), now.size()); i++) {
        compare(path + "[" + i + "]", old.path(i), now.path(i), changes);
      }
    } else if (!old.equals(now)) {
      changes.add(path + ": " + show(old) + " -> " + show(now));
    }
  }

  private static Map<String, JsonNode> byKey(JsonNode list, String field) {
    Map<String, JsonNode> entries = new LinkedHashMap<>();
    for (JsonNode entry : list) {
      entries.putIfAbsent(entry.path(field).toString().replace("\"", ""), entry);
    }
    return entries;
  }

  private static String show(JsonNode value) {
    return value.isMissingNode() ? ABSENT : value.toString();
  }

  private static byte[] resource(String name) throws IOException {
    try (InputStream in =
        new GZIPInputStream(EarlierCapturesTest.class.getResourceAsStream("/capture/" + name))) {
      return in.readAllBytes();
    }
  }
}
