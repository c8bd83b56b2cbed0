package io.rdmamap.json;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.impl.LaissezFaireSubTypeValidator;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Traffic;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.fleet.FleetComparison;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.job.Allocator;
import io.rdmamap.job.Lease;
import io.rdmamap.job.Share;
import io.rdmamap.placement.ContainerDevices;
import io.rdmamap.queue.KernelLog;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.watch.HealthMonitor;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Whatever the library returns has a form, under any mapper and as plain maps. */
class EveryValueTest {
  public record Holder(
      Optional<RdmaDevice> found,
      Optional<RdmaDevice> absent,
      ImmutableList<RdmaDevice> devices,
      ImmutableMap<PortId, List<Optional<RdmaDevice>>> nested,
      Traffic<Reading> traffic,
      Answer<ImmutableList<PciFunction>> gpus,
      Answer<Own> own) {}

  public record Listed(List<RdmaDevice> devices) {}

  public record Own(long bankBalance) {}

  private static final String PORT = "/sys/class/infiniband/mlx5_0/ports/1/";

  @AutoClose
  private final FakeHost fake =
      FakeHost.builder()
          .preset(HostPreset.ROCE_SERVER)
          .mlx5("ib")
          .gpu(pci -> {})
          .file(PORT + "counters/port_rcv_data", "18446744073709551614\n")
          .file(PORT + "counters/link_downed", "255\n")
          .fail(PORT + "hw_counters/out_of_buffer", Fault.IO_ERROR)
          .build();

  private final RdmaHost host = fake.host();
  private final ObjectMapper usual = new ObjectMapper().registerModule(new RdmaModule());
  private final ObjectMapper odd =
      JsonMapper.builder()
          .addModule(new RdmaModule())
          .propertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
          .visibility(PropertyAccessor.FIELD, Visibility.ANY)
          .enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
          .enable(JsonWriteFeature.WRITE_NUMBERS_AS_STRINGS)
          .enable(SerializationFeature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED)
          .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
          .enable(DeserializationFeature.USE_LONG_FOR_INTS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  @Test
  void whatWasReadFromAHostComesBackEqual() throws IOException {
    CounterSnapshot counters = host.counters();
    List<Object> values = new ArrayList<>(host.portsWithCounters());
    values.addAll(counters.devices());
    values.addAll(counters.ports());
    values.addAll(counters.requirePort("mlx5_0", 1).groups());
    for (Counter counter : counters.requirePort("mlx5_0", 1).counters()) {
      values.addAll(List.of(counter, counter.info()));
    }
    values.addAll(host.endpoints().list());
    values.addAll(host.rails().uses());
    values.add(host.rails().expectation());
    values.add(host.netdev("eth0.100").orElseThrow());
    values.add(host.partitionTable(new PortId("ib", 1)));
    values.add(Share.ofPorts(host.rails().usable(), host.rails(), host.endpoints()));
    try (Lease lease = Allocator.of(host).acquireRails(List.of(new PortId("ib", 1)))) {
      fake.port("ib", 1).transmit(4096).setCounter("link_downed", 255);
      values.add(lease.usage());
    }
    HostProfile profile = HostProfile.read(host);
    fake.device("ib").firmwareVersion("1.2.3");
    values.add(profile);
    values.add(FleetComparison.of(Map.of("a", profile, "b", profile, "c", HostProfile.read(host))));
    values.add(
        KernelLog.read(
            "[ 12.345678] mlx5_core 0000:11:00.0: poll_health:1:(pid 0): device's health compromised - reached miss count",
            host.devices()));
    try (Fabric fabric = Fabric.open(host)) {
      values.addAll(fabric.graph().links());
    }
    for (Object value : values) {
      String text = RdmaJson.write(value);
      assertThat(RdmaJson.read(text, value.getClass())).isEqualTo(value);
      assertThat(odd.writeValueAsString(value)).isEqualTo(text);
      assertThat(odd.readValue(text, value.getClass())).isEqualTo(value);
      assertThat(RdmaJson.fromPlain(RdmaJson.toPlain(value), value.getClass())).isEqualTo(value);
    }
  }

  @Test
  void whatWasWorkedOutIsWritten() throws IOException {
    try (Fabric fabric = Fabric.open(host);
        HealthMonitor monitor = HealthMonitor.builder(host).start(fake.scheduler())) {
      Map<Object, String> keys =
          Map.of(
              host.rails(), "\"usableRails\":[\"",
              host.endpoints(), "\"gidIndex\":",
              HealthPolicy.standard().gather(host), "\"inventory\":{",
              monitor.status(), "\"ready\":",
              ContainerDevices.of(host.devices()), "/dev/infiniband/uverbs0",
              fabric.sweep(), "\"links\":[{",
              LaneReader.of(host).snapshot().ports(), "\"eth0\":{");
      for (var each : keys.entrySet()) {
        assertThat(usual.writeValueAsString(each.getKey())).contains(each.getValue());
      }
    }
  }

  @Test
  void valuesTravelInOptionalsAndInGuavasCollections() throws IOException {
    Holder holder =
        new Holder(
            host.device("ib"),
            Optional.empty(),
            host.devices(),
            ImmutableMap.of(new PortId("ib", 1), List.of(host.device("ib"), Optional.empty())),
            host.counters().requirePort("mlx5_0", 1).traffic(),
            Answer.of(host, RdmaHost::gpus),
            Answer.of(host, unused -> new Own(-1)));
    String text = usual.writeValueAsString(holder);
    assertThat(text)
        .startsWith("{\"found\":" + RdmaJson.write(host.device("ib")) + ",\"absent\":null");
    assertThat(usual.readValue(text, Holder.class)).isEqualTo(holder);
    assertThat(odd.writeValueAsString(holder)).contains("{\"bank-balance\":\"-1\"}");
    assertThat(odd.readValue(odd.writeValueAsString(holder), Holder.class)).isEqualTo(holder);
    assertThat(usual.writeValueAsString(Map.of("a", host.device("ib"))))
        .isEqualTo(RdmaJson.write(Map.of("a", host.device("ib"))));
  }

  @Test
  void aListFromTheLibrarySurvivesAMapperThatNamesTypes() throws IOException {
    usual.activateDefaultTyping(LaissezFaireSubTypeValidator.instance);
    Listed listed = new Listed(host.devices());
    assertThat(usual.readValue(usual.writeValueAsString(listed), Listed.class)).isEqualTo(listed);
  }

  @Test
  void aLargePlainNumberIsTakenOnlyIfItIsExact() {
    assertThat(RdmaJson.fromPlain(new BigDecimal("1152921504606846977"), Reading.class))
        .isEqualTo(Reading.of((1L << 60) + 1));
    assertThrows(RdmaException.class, () -> RdmaJson.fromPlain(0x1p60, Reading.class));
  }

  @Test
  void aProgramsOwnOptionalsAreLeftToItsMapper() {
    for (Object own : List.of(Optional.of("text"), Optional.empty(), Map.of("a", Optional.of(1)))) {
      assertThat(outcome(usual, own)).isEqualTo(outcome(new ObjectMapper(), own));
    }
  }

  private static String outcome(ObjectMapper mapper, Object value) {
    try {
      return mapper.writeValueAsString(value);
    } catch (IOException refused) {
      return refused.getMessage();
    }
  }

  @Test
  void aReadingWithNoNumberNeverComesBackAsOne() throws IOException {
    String text = usual.writeValueAsString(host.portsWithCounters().get(1).hwCounters());
    Map<String, Reading> back = usual.readValue(text, new TypeReference<>() {});
    assertThat(back.get("out_of_buffer").isAvailable()).isFalse();
    assertThat(back.get("out_of_sequence")).isEqualTo(Reading.of(0));
  }

  @Test
  void listsAndPlainMapsHaveTheSameKeys() throws IOException {
    String text = RdmaJson.write(host.devices());
    assertThat(RdmaJson.readList(text, RdmaDevice.class)).isEqualTo(host.devices());
    Object plain = RdmaJson.toPlain(host.devices());
    assertThat(new ObjectMapper().writeValueAsString(plain)).isEqualTo(text);
    assertThat(((Map<?, ?>) ((List<?>) plain).get(0)).get("name")).isEqualTo("ib");
    assertThrows(IllegalArgumentException.class, () -> RdmaJson.toPlain(List.of(new Own(1))));
  }
}
