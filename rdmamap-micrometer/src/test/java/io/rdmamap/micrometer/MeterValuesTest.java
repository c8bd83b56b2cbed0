package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tag;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortRole;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.netlink.Owner;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.ethtool.FakeLanes;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Which meters there are, and what they read. */
class MeterValuesTest {
  private static final String PORT = "{device=d0,port=1}";

  private static FakeHost everyDriver() {
    FakeHost.Builder builder = FakeHost.builder().mlx5Roce("pf", "pf0");
    int number = 0;
    for (DeviceProfile profile : DeviceProfile.values()) {
      boolean child = profile == DeviceProfile.MLX5_VF || profile == DeviceProfile.MLX5_SF;
      builder.device(profile, "d" + number++, d -> (child ? d.parent("pf") : d).gidSlots(8));
    }
    return builder.build();
  }

  @Test
  void portHasStateRateTrafficAndCounters() {
    try (var fake = FakeHost.builder().mlx5("d0").build()) {
      fake.port("d0", 1)
          .receive(4000, 3)
          .transmit(8000, 5)
          .setCounter("VL15_dropped", 6)
          .setCounter("out_of_buffer", 7)
          .setCounter("cm_tx_retries/req", 8)
          .setCounter("lifespan", 12);
      try (var rig = new Rig(fake)) {
        Map<String, Double> scrape = rig.scrape();
        assertThat(scrape).containsEntry("rdma_devices", 1.0);
        assertThat(scrape).containsEntry("rdma_port_state" + PORT, 4.0);
        assertThat(scrape).containsEntry("rdma_port_physical_state" + PORT, 5.0);
        assertThat(scrape).containsEntry("rdma_port_rate_bytes_per_second" + PORT, 50e9);
        assertThat(scrape).containsEntry("rdma_port_rx_bytes_total" + PORT, 4000.0);
        assertThat(scrape).containsEntry("rdma_port_tx_bytes_total" + PORT, 8000.0);
        assertThat(scrape).containsEntry("rdma_port_rx_packets_total" + PORT, 3.0);
        assertThat(scrape).containsEntry("rdma_port_tx_packets_total" + PORT, 5.0);
        assertThat(scrape).containsEntry("rdma_counters_port_rcv_data_bytes_total" + PORT, 4000.0);
        assertThat(scrape).containsEntry("rdma_counters_vl15_dropped_total" + PORT, 6.0);
        assertThat(scrape).containsEntry("rdma_hw_out_of_buffer_total" + PORT, 7.0);
        assertThat(scrape).containsEntry("rdma_hw_lifespan_seconds" + PORT, 0.012);
        assertThat(scrape)
            .containsEntry("rdma_cm_tx_retries_total{device=d0,message=req,port=1}", 8.0);
        assertThat(scrape).containsKey("rdma_port_info{device=d0,link_layer=InfiniBand,port=1}");
        assertThat(rig.metrics.problems()).isEmpty();
      }
    }
  }

  @Test
  void sumOverTheSeriesCountsEachLinkOnce() {
    try (var fake =
        FakeHost.builder()
            .device(DeviceProfile.MLX5_ROCE, "d0", d -> d.switchdev(2))
            .device(DeviceProfile.MLX5_VF, "vf", d -> d.parent("d0").gidSlots(4))
            .device(DeviceProfile.CONNECTX8, "d1", d -> d.planes("smi"))
            .device(DeviceProfile.MLX5_BOND, "d2", d -> d.gidSlots(4))
            .build()) {
      fake.port("d0", 4).receive(4000).flap();
      fake.port("vf", 1).receive(400);
      fake.port("d1", 1).receive(40_000).flap();
      try (var rig = new Rig(fake)) {
        Map<String, Double> scrape = rig.scrape();
        assertThat(sum(scrape, "rdma_port_rx_bytes_total")).isEqualTo(44_400);
        assertThat(sum(scrape, "rdma_counters_link_downed_total")).isEqualTo(2);
        assertThat(scrape).containsKey("rdma_port_role_info{device=smi,port=4,role=plane}");
        assertThat(scrape).containsEntry("rdma_port_state{device=d0,port=2}", 4.0);
        assertThat(scrape)
            .containsEntry("rdma_port_capacity_bytes_per_second{device=d2,port=1}", 25e9);
      }
    }
  }

  private static double sum(Map<String, Double> scrape, String name) {
    return scrape.keySet().stream().filter(s -> s.startsWith(name)).mapToDouble(scrape::get).sum();
  }

  @Test
  void dataIsInBytesWhateverTheDriverCountsIn() {
    try (var fake = FakeHost.builder().mlx5("d0").device(DeviceProfile.HFI1, "d1").build()) {
      fake.devices().forEach(device -> device.port(1).setCounter("port_rcv_data", 10));
      try (var rig = new Rig(fake)) {
        String name = "rdma_counters_port_rcv_data_bytes_total";
        assertThat(rig.scrape())
            .containsAtLeast(name + PORT, 40.0, name + "{device=d1,port=1}", 80.0);
      }
    }
  }

  @Test
  void largestValueIsPositiveAndSaturationIsNamed() {
    try (var fake = FakeHost.builder().mlx5("d0").build()) {
      fake.port("d0", 1).setCounter("port_rcv_data", -2).setCounter("link_downed", 255);
      try (var rig = new Rig(fake)) {
        assertThat(rig.scrape()).containsEntry("rdma_port_rx_bytes_total" + PORT, 0x1p66);
        assertThat(rig.scrape().keySet().stream().filter(s -> s.contains("saturated")).toList())
            .containsExactly("rdma_port_saturated{counter=counters/link_downed,device=d0,port=1}");
      }
    }
  }

  @Test
  void lanesAndConnectionsJoinIn() {
    try (var fake = FakeHost.builder().mlx5Roce("d0", "eth0").mlx5Roce("d1", "eth1").build()) {
      FakeLanes.on(fake)
          .netdev("eth0")
          .traffic(Direction.TX, 5, 9000, 6)
          .pause(Direction.RX, 3, 17, Duration.ofMillis(250));
      FakeLanes.on(fake)
          .netdev("eth1")
          .useGlobalPause()
          .globalPause(Direction.TX, 4, Duration.ofMillis(1));
      FakeConnections.on(fake).listen(fake.port("d0", 1), Owner.process(7), "192.0.2.1:7174");
      try (var rig = new Rig(fake)) {
        Map<String, Double> scrape = rig.scrape();
        String lane = "{netdev=eth0,priority=3}";
        assertThat(scrape)
            .containsEntry("rdma_lane_tx_bytes_total{netdev=eth0,priority=5}", 9000.0);
        assertThat(scrape).containsEntry("rdma_lane_rx_pause_frames_total" + lane, 17.0);
        assertThat(scrape).containsEntry("rdma_lane_rx_pause_duration_seconds_total" + lane, 0.25);
        assertThat(scrape)
            .doesNotContainKey("rdma_lane_rx_pause_frames_total{netdev=eth0,priority=0}");
        assertThat(scrape).containsEntry("rdma_netdev_tx_pause_frames_total{netdev=eth1}", 4.0);
        assertThat(scrape).containsEntry("rdma_netdev_lanes_aliased{netdev=eth0}", 0.0);
        assertThat(scrape).containsKey("rdma_port_netdev_info{device=d0,netdev=eth0,port=1}");
        assertThat(scrape).containsEntry("rdma_connections{device=d0,state=LISTEN}", 1.0);
        assertThat(scrape).containsEntry("rdma_connections{device=d1,state=LISTEN}", 0.0);
      }
    }
  }

  @Test
  void oneNameHasOneMeaningWhateverTheDrivers() {
    try (var fake = everyDriver()) {
      Map<String, List<Object>> meanings = new HashMap<>();
      for (String device : fake.host().deviceNames()) {
        var one = CounterSelection.all().on(DeviceFilter.only(device));
        try (var rig = new Rig(Rig.builder(fake).counters(one))) {
          for (Meter meter : rig.registry.getMeters()) {
            Meter.Id id = meter.getId();
            assertThat(id.getName()).matches("rdma(\\.[a-z0-9]+)+");
            assertThat(id.getDescription()).endsWith(".");
            List<Object> meaning =
                List.of(
                    id.getType(),
                    id.getDescription(),
                    String.valueOf(id.getBaseUnit()),
                    id.getTags().stream().map(Tag::getKey).toList());
            assertThat(meanings.computeIfAbsent(id.getName(), name -> meaning)).isEqualTo(meaning);
          }
        }
      }
      assertThat(meanings.size()).isGreaterThan(300);
    }
  }

  @Test
  void everyCounterOfEveryDriverHasAMeterOfItsKind() {
    try (var fake = everyDriver();
        var rig = new Rig(fake)) {
      assertThat(rig.metrics.problems()).isEmpty();
      int gauges = 0;
      for (PortCounters port : fake.host().counters().ports()) {
        List<Meter> meters =
            rig.registry.getMeters().stream()
                .filter(meter -> port.id().device().equals(meter.getId().getTag("device")))
                .filter(meter -> ("" + port.id().number()).equals(meter.getId().getTag("port")))
                .toList();
        for (Counter counter : port.counters()) {
          boolean isThePfs =
              port.role() == PortRole.VIRTUAL_FUNCTION && counter.info().countsWholeLink();
          if (counter.reading().isAvailable()
              && !counter.info().group().isConnectionManager()
              && !isThePfs) {
            boolean isCounter = counter.info().kind() == CounterInfo.Kind.COUNTER;
            gauges += isCounter ? 0 : 1;
            assertWithMessage("%s of %s", counter.info(), port.id())
                .that(
                    meters.stream()
                        .map(Meter::getId)
                        .filter(id -> id.getDescription().endsWith(" " + counter.info() + "."))
                        .map(Meter.Id::getType)
                        .toList())
                .containsExactly(isCounter ? Meter.Type.COUNTER : Meter.Type.GAUGE);
          }
        }
      }
      assertThat(gauges).isGreaterThan(20);
    }
  }

  @Test
  void anyFileNameGetsAMeterOfItsOwn() {
    List<String> pieces =
        List.of(
            "a",
            "B",
            "_",
            "total",
            "_total",
            "_info",
            "_created",
            "_bucket",
            "é",
            " ",
            "\"",
            "\\",
            "\n",
            ",32",
            "rx_bytes",
            "lifespan",
            "_seconds",
            "{",
            "#");
    Random random = new Random(8);
    Map<String, Double> files = new HashMap<>();
    while (files.size() < 400) {
      StringBuilder name = new StringBuilder();
      random.ints(1 + random.nextInt(3), 0, pieces.size()).forEach(i -> name.append(pieces.get(i)));
      if (!List.of("lifespan", "rx_bytes").contains(name.toString())) {
        files.putIfAbsent(name.toString(), 1000.0 + files.size());
      }
    }
    try (var fake = FakeHost.builder().rxe("d0", "eth0").build()) {
      files.forEach(
          (name, value) ->
              fake.file(
                  "/sys/class/infiniband/d0/ports/1/hw_counters/" + name, value.intValue() + "\n"));
      try (var rig = new Rig(fake)) {
        assertThat(rig.metrics.problems()).isEmpty();
        assertThat(rig.scrape().values()).containsAtLeastElementsIn(files.values());
        rig.scrape().keySet().forEach(s -> assertThat(s).matches("rdma(_[a-z0-9]+)+(\\{.*})?"));
      }
    }
  }

  @Test
  void firmwareStaysText() {
    String firmware = "1\"} 9\nforged{a=\"\\b\r\033[2J\u2028é";
    try (var fake =
            FakeHost.builder()
                .device(DeviceProfile.MLX5, "d0", d -> d.firmwareVersion(firmware))
                .build();
        var rig = new Rig(fake)) {
      assertThat(rig.registry.scrape())
          .contains(
              "firmware_version=\"1\\\"} 9\\nforged{a=\\\"\\\\b\\\\x0d\\\\x1b[2J\\\\u2028é\",");
      assertThat(rig.registry.scrape()).doesNotContain("\nforged");
    }
  }

  @Test
  void selectionLimitsWhatIsRead() {
    try (var fake = FakeHost.of(HostPreset.ROCE_SERVER);
        var rig =
            new Rig(
                Rig.builder(fake)
                    .connections(false)
                    .counters(CounterSelection.traffic().on(DeviceFilter.only("mlx5_1"))))) {
      assertThat(rig.scrape()).containsKey("rdma_port_rx_bytes_total{device=mlx5_1,port=1}");
      assertThat(rig.registry.scrape()).doesNotContainMatch("mlx5_0|eth0|rdma_hw_|connections");
      assertThat(fake.log().under("mlx5_0").reads()).isEmpty();
      assertThat(fake.log().under("hw_counters").reads()).isEmpty();
      assertThat(FakeLanes.on(fake).netdev("eth0").reads()).isEqualTo(0);
    }
  }

  @Test
  void nodeExporterNamesReplaceOnlyThoseThatItHas() {
    try (var fake = everyDriver();
        var ours = new Rig(fake);
        var theirs = new Rig(Rig.builder(fake).nodeExporterNames(true))) {
      Map<String, Double> scrape = theirs.scrape();
      assertThat(theirs.metrics.problems()).isEmpty();
      assertThat(scrape).containsEntry("node_infiniband_state_id" + PORT, 4.0);
      assertThat(scrape).containsEntry("node_infiniband_rate_bytes_per_second" + PORT, 50e9);
      assertThat(scrape).containsKey("node_infiniband_out_of_buffer_drops_total" + PORT);
      assertThat(scrape).containsKey("node_infiniband_lifespan_seconds" + PORT);
      assertThat(scrape).doesNotContainKey("rdma_hw_out_of_buffer_total" + PORT);
      // Each device gains its node_infiniband_info, and no value is lost.
      assertThat(scrape).hasSize(ours.scrape().size() + fake.devices().size());
    }
  }

  @Test
  void aLinksErrorsAreExportedOnceHoweverManyFunctionsShowThem() {
    try (var fake =
        FakeHost.builder()
            .mlx5Roce("pf", "pf0")
            .device(DeviceProfile.MLX5_VF, "a", vf -> vf.parent("pf"))
            .device(DeviceProfile.MLX5_VF, "b", vf -> vf.parent("pf"))
            .build()) {
      String errors = "rdma_counters_symbol_error_total";
      try (var rig = new Rig(fake)) {
        assertThat(rig.scrape().keySet().stream().filter(name -> name.startsWith(errors)))
            .containsExactly(errors + "{device=pf,port=1}");
        assertThat(rig.scrape()).containsKey("rdma_hw_out_of_buffer_total{device=a,port=1}");
      }
      var vfs = CounterSelection.all().on(DeviceFilter.only("a", "b"));
      try (var rig = new Rig(Rig.builder(fake).counters(vfs))) {
        assertThat(rig.scrape().keySet().stream().filter(name -> name.startsWith(errors)))
            .containsExactly(errors + "{device=a,port=1}");
      }
    }
  }
}
