package io.rdmamap.json;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.collect.Maps;
import com.google.common.net.InetAddresses;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.health.Severity;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RdmaModuleTest {
  public record Node(
      String hostName,
      List<RdmaDevice> devices,
      Map<PortId, RdmaPort> ports,
      PciFunction firstCard,
      CounterSnapshot counters) {}

  public record Own(
      long balance, Severity level, String nickName, InetAddress address, Map<String, Long> sums) {}

  public record Anything(@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Object value) {}

  @AutoClose private final FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER);
  private final Inventory inventory = fake.host().inventory();
  private final RdmaDevice first = inventory.devices().get(0);
  private final Node node =
      new Node(
          "gpu17",
          inventory.devices(),
          Maps.uniqueIndex(inventory.ports(), RdmaPort::id),
          first.pciFunction().orElseThrow(),
          fake.host().counters());
  private final ObjectMapper mapper = new ObjectMapper().registerModule(new RdmaModule());

  @Test
  void valuesTravelInsideAProgramsOwnObjects() throws IOException {
    String text = mapper.writeValueAsString(node);
    assertThat(text).contains(RdmaJson.write(first));
    assertThat(mapper.readValue(text, Node.class)).isEqualTo(node);
    assertThat(mapper.treeToValue(mapper.valueToTree(node), Node.class)).isEqualTo(node);
  }

  @Test
  void theMappersSettingsApplyOnlyToTheProgramsOwnTypes() throws IOException {
    ObjectMapper unusual =
        JsonMapper.builder()
            .addModule(new RdmaModule())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .defaultPropertyInclusion(
                JsonInclude.Value.construct(
                    JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
            .enable(SerializationFeature.WRITE_ENUMS_USING_INDEX)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();
    String text = unusual.writeValueAsString(node);
    assertThat(text).startsWith("{\"host_name\":\"gpu17\",\"devices\":[" + RdmaJson.write(first));
    assertThat(unusual.readValue(text, Node.class)).isEqualTo(node);
  }

  @Test
  void otherTypesMapAsWithoutTheModule() throws IOException {
    Own own =
        new Own(
            -1, Severity.SKIPPED, null, InetAddresses.forString("2001:db8::1"), Map.of("a", -2L));
    String text = new ObjectMapper().writeValueAsString(own);
    assertThat(mapper.writeValueAsString(own)).isEqualTo(text);
    assertThat(mapper.readValue(text, Own.class)).isEqualTo(own);
  }

  @Test
  void aValueMayCarryItsTypesName() throws IOException {
    Anything wrapped = new Anything(first);
    assertThat(mapper.readValue(mapper.writeValueAsString(wrapped), Anything.class))
        .isEqualTo(wrapped);
  }

  @Test
  void aBadValueIsJacksonsOwnFailureWithThePlaceAndTheCause() {
    String text =
        "{\"devices\": [{\"name\": \"a\", \"ports\": [{\"number\": 1, \"lid\": \"x\"}]}]}";
    var failure =
        assertThrows(JsonMappingException.class, () -> mapper.readValue(text, Node.class));
    assertThat(failure).hasMessageThat().contains("ports[0].lid: expected a whole number");
    assertThat(failure.getPathReference()).contains("[\"devices\"]");
    assertThat(
            assertThrows(
                JsonMappingException.class, () -> mapper.readValue("{}", CounterDelta.class)))
        .hasMessageThat()
        .contains("can only be written");
  }
}
