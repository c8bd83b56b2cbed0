package io.rdmamap.json;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.annotation.JsonView;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import com.google.common.io.Resources;
import com.google.common.util.concurrent.internal.InternalFutureFailureAccess;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.health.HealthReport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RdmaJsonTest {
  /** What 0.1.0 printed for a simulated PF, a VF and a sub-function, with an unreadable rate. */
  private static String released() throws IOException {
    return Resources.toString(RdmaJsonTest.class.getResource("list-0.1.0.json"), UTF_8);
  }

  private static String refusal(String text, Class<?> type) {
    return assertThrows(RdmaException.class, () -> RdmaJson.read(text, type)).getMessage();
  }

  @Test
  void theListOfTheFirstReleaseReadsAndKeepsEveryValue() throws IOException {
    Inventory inventory = RdmaJson.read(released(), Inventory.class);
    ObjectMapper mapper = new ObjectMapper();
    checkContains("", mapper.readTree(RdmaJson.write(inventory)), mapper.readTree(released()));
    assertThat(inventory.lacks(new PortId("mlx5_0", 1), Problem.Aspect.RATE)).isTrue();
    assertThat(inventory.ports().stream().map(RdmaPort::role)).contains(PortRole.VIRTUAL_FUNCTION);
  }

  static void checkContains(String path, JsonNode now, JsonNode then) {
    if (then.isObject()) {
      then.fieldNames()
          .forEachRemaining(key -> checkContains(path + "/" + key, now.path(key), then.get(key)));
    } else if (then.isArray()) {
      assertWithMessage(path).that(now.size()).isEqualTo(then.size());
      IntStream.range(0, then.size())
          .forEach(i -> checkContains(path + "/" + i, now.get(i), then.get(i)));
    } else {
      assertWithMessage(path).that(now.toString()).isEqualTo(then.toString());
    }
  }

  @Test
  void unknownKeysAreIgnored() throws IOException {
    assertThat(
            RdmaJson.read(released().replace("{", "{\"later\": [{\"x\": 1.5}],"), Inventory.class))
        .isEqualTo(RdmaJson.read(released(), Inventory.class));
  }

  @Test
  void aWholeNumberMayHaveAPoint() throws IOException {
    assertThat(RdmaJson.read(released().replaceAll("(\" : \\d+)", "$1.0"), Inventory.class))
        .isEqualTo(RdmaJson.read(released(), Inventory.class));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
  void aMarkAndWindowsLineEndsChangeNothing(String encoding) throws IOException {
    String saved = '\ufeff' + released().replace("\n", "\r\n");
    Inventory clean = RdmaJson.read(released(), Inventory.class);
    assertThat(RdmaJson.read(saved, Inventory.class)).isEqualTo(clean);
    assertThat(
            RdmaJson.read(
                new ByteArrayInputStream(saved.getBytes(Charset.forName(encoding))),
                Inventory.class))
        .isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ` `                                       | the JSON is empty
          {"devices": [{"name": "a"                 | the JSON is truncated at line 1
          {"devices": [],                           | the JSON is truncated at line 1
          $ rdmamap list --json                     | this is not JSON at line 1
          {"devices": []} {"devices": []}           | a second value at line 1, column 17
          {"devices": [], "devices": []}            | Duplicate field 'devices'
          null                                      | devices is missing
          []                                        | expected an object, but found an array
          {"devices": [null]}                       | devices[0]: expected a value, but found null
          {"devices": [{"name": "a"}]}              | devices[0].ports is missing
          {"devices": [{"name": 7}]}                | devices[0].name: expected a string, but found 7
          {"devices": [{"name": "a", "nodeGuid": "x"}]} | devices[0].nodeGuid: expected a GUID
          {"devices": [{"name": "a", "ports": [{"number": -1}]}]} | ports[0]: a port number is not negative
          {"devices": [{"name": "a", "ports": [{"number": 4294967297}]}]} | number: expected a whole number
          """)
  void badInventoriesNameThePlaceAndTheCause(String text, String message) {
    assertThat(refusal(text, Inventory.class)).contains(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-1",
        "18446744073709551616",
        "1.8446744073709552e19",
        "9007199254740993.0",
        "1.5",
        "\"7\""
      })
  void aCounterIsExactOrRefused(String value) {
    assertThat(
            refusal(
                "{\"ports\": [], \"devices\": [{\"device\": \"a\", \"hwCounters\": {\"x\": %s}}]}"
                    .formatted(value),
                CounterSnapshot.class))
        .contains("devices[0].hwCounters.x: expected an exact number");
  }

  @Test
  void aFailureNeverReadsAsHealth() throws IOException {
    assertThat(refusal("{\"verdict\": \"FAILED\", \"findings\": []}", HealthReport.class))
        .contains("amount to HEALTHY");
    assertThat(refusal(released(), HealthReport.class)).contains("verdict is missing");
  }

  @Test
  void hugeInputIsRefused() {
    assertThat(refusal("[".repeat(100_000), Inventory.class)).contains("nesting depth");
    assertThat(refusal("1".repeat(100_000), Inventory.class)).contains("over a limit");
    assertThat(refusal("[" + "0,".repeat(5_000_000) + "0]", Inventory.class))
        .contains("over a limit");
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 0;
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            return length;
          }
        };
    assertThat(assertThrows(RdmaException.class, () -> RdmaJson.read(endless, Inventory.class)))
        .hasMessageThat()
        .contains("64 MiB");
  }

  @Test
  void otherTypesAreRefused() {
    assertThrows(IllegalArgumentException.class, () -> RdmaJson.write("text"));
    assertThrows(IllegalArgumentException.class, () -> RdmaJson.read("{}", CounterDelta.class));
  }

  @Test
  void needsNeitherEthtoolNorNetlink() throws Exception {
    URL[] required =
        Stream.of(
                RdmaJson.class,
                Inventory.class,
                ImmutableList.class,
                InternalFutureFailureAccess.class,
                ObjectMapper.class,
                JsonParser.class,
                JsonView.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (var loader = new URLClassLoader(required, ClassLoader.getPlatformClassLoader())) {
      assertThrows(
          ClassNotFoundException.class, () -> loader.loadClass("io.rdmamap.ethtool.Lanes"));
      Class<?> json = loader.loadClass(RdmaJson.class.getName());
      Object inventory =
          json.getMethod("read", String.class, Class.class)
              .invoke(null, released(), loader.loadClass(Inventory.class.getName()));
      assertThat(json.getMethod("write", Object.class).invoke(null, inventory))
          .isEqualTo(RdmaJson.write(RdmaJson.read(released(), Inventory.class)));
    }
  }
}
