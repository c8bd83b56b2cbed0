package io.rdmamap.it.kernel;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.it.kernel.guest.Caller.NOBODY;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rdmamap.RdmaHost;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Cables;
import io.rdmamap.cable.Fec;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.kernel.guest.SimEth;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.netlink.cable.CableReader;
import io.rdmamap.support.ModuleImage;
import io.rdmamap.support.Shared;
import io.rdmamap.support.cli.Outcome;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The physical layer on a real kernel, against {@code ethtool} and {@code devlink}. */
class CablesKernelTest {
  private static final RdmaHost HOST = Live.HOST.narrow(DeviceFilter.only(SimEth.PORT.device()));

  private SimEth eth;

  @BeforeEach
  void load(Guest guest) throws IOException {
    eth = guest.simeth("boards=1", "slot=1");
    eth.plug(ModuleImage.qsfp28().raw());
  }

  private static Cable read() {
    Cables all = CableReader.of(HOST).read();
    assertThat(all.problems()).isEmpty();
    return getOnlyElement(all.cables());
  }

  @Test
  void modulesAreWhatEthtoolDecodesAndNoFlagIsRead() throws IOException {
    // ethtool 6.1 divides by the factor on a CMIS bias where it should multiply, so that is 1 here.
    ModuleImage cmis = ModuleImage.osfp().bytes(ModuleImage.at(1, 160), 0x07);
    for (ModuleImage image :
        List.of(ModuleImage.qsfp28(), cmis, ModuleImage.sfp(), ModuleImage.calibratedSfp())) {
      compareWithEthtool(image.raw());
    }
    eth.plug(ModuleImage.osfp().raw());
    String session =
        ROOT.sh(
            "for p in '0 offset 0' '0 offset 128' '1 offset 128' '2 offset 128' '0x10 offset 128' '0x11 offset 128';"
                + " do c=\"ethtool -m simeth0 hex on i2c 0x50 page $p length 128\"; echo \"# $c\"; $c; done");
    assertThat(read().module())
        .hasValue(
            CableReader.decodeModule(
                new ByteArrayInputStream(session.getBytes(UTF_8)), "the session"));
  }

  @Test
  void publishedModulesToo() throws IOException {
    for (String name : List.of("oom-qsfp.bin", "oom-qsfp28.bin", "go-sff-TR-FC85S-N00.bin")) {
      compareWithEthtool(Files.readAllBytes(Shared.path("captures/modules/" + name)));
    }
  }

  private void compareWithEthtool(byte[] memory) throws IOException {
    eth.plug(memory);
    eth.parameter("flag_reads", 0);
    Transceiver ours = read().module().orElseThrow();
    assertThat(eth.count("flag_reads")).isEqualTo(0);
    String theirs = ROOT.sh("ethtool -m simeth0").replaceAll("[ \t]+", " ");
    assertThat(theirs).contains("Vendor name : " + ours.vendor());
    assertThat(theirs).contains("Vendor PN : " + ours.partNumber());
    assertThat(theirs).contains("Vendor SN : " + ours.serialNumber());
    same(theirs, "Module temperature", ours.celsius());
    same(theirs, "Module voltage", ours.volts());
    assertThat(ours.lanes()).isNotEmpty();
    for (Transceiver.Lane lane : ours.lanes()) {
      String channel = ours.lanes().size() == 1 ? "" : " ?\\(Channel " + lane.lane() + "\\)";
      same(
          theirs,
          "(?:Rcvr|Receiver) signal (?:avg optical power|average optical power|OMA)" + channel,
          lane.rxMilliwatts());
      same(theirs, "(?:Transmit avg optical|Laser output) power" + channel, lane.txMilliwatts());
      same(theirs, "Laser (?:tx )?bias current" + channel, lane.biasMilliamps());
    }
    Map.of(
            "Module temperature",
            ours.celsiusLimits(),
            "Module voltage",
            ours.voltsLimits(),
            "Laser rx power",
            ours.rxLimits(),
            "Laser output power",
            ours.txLimits(),
            "Laser bias current",
            ours.biasLimits())
        .forEach(
            (name, limits) -> {
              same(theirs, name + " low alarm threshold", limits.lowAlarm());
              same(theirs, name + " low warning threshold", limits.lowWarning());
              same(theirs, name + " high warning threshold", limits.highWarning());
              same(theirs, name + " high alarm threshold", limits.highAlarm());
            });
  }

  /** A limit that we leave empty is one that ethtool prints as 0, or not at all. */
  private static void same(String theirs, String label, OptionalDouble ours) {
    Matcher line = Pattern.compile(label + " ?: (-?\\d+\\.(\\d+))").matcher(theirs);
    if (line.find()) {
      double lastDigit = Math.pow(10, -line.group(2).length());
      assertWithMessage("%s in %s", label, theirs)
          .that(ours.orElse(0))
          .isWithin(lastDigit * 0.51)
          .of(Double.parseDouble(line.group(1)));
    } else {
      assertWithMessage("%s in %s", label, theirs).that(ours.isEmpty()).isTrue();
    }
  }

  @Test
  void countsAreWhatTheToolsShowAndTheirRisesAreFindings() throws IOException {
    eth.parameter("fec", "10,1,20");
    HealthPolicy policy = HealthPolicy.installed();
    Evidence before = policy.gather(HOST);
    int moduleReads = eth.count("module_reads");
    eth.parameter("fec", "5000000000,3,900000000000");
    eth.parameter("lane_bits", "1,2,899999999990,7");
    eth.parameter("millidegrees", 106_500);
    eth.parameter("report", "test");
    // struct aer_error_inj: bus 1, and the correctable errors RxErr and BadTLP.
    Files.write(
        Path.of("/dev/aer_inject"),
        ByteBuffer.allocate(32).put(0, (byte) 1).put(8, (byte) 0x41).array(),
        StandardOpenOption.WRITE);
    long earlier =
        getOnlyElement(before.input(Cables.class).orElseThrow().cables())
            .pcieErrors()
            .get(0)
            .correctable()
            .orElseThrow();
    await(
        "the error",
        () ->
            ROOT.sh("cat /sys/bus/pci/devices/0000:01:00.0/aer_dev_correctable")
                .contains("TOTAL_ERR_COR " + (earlier + 1)));
    Evidence after = policy.gather(HOST).since(before);
    assertThat(eth.count("module_reads")).isEqualTo(moduleReads);

    Cable ours = getOnlyElement(after.input(Cables.class).orElseThrow().cables());
    Fec fec = ours.fec().orElseThrow();
    JsonNode theirs = ROOT.run("ethtool", "--json", "-I", "--show-fec", "simeth0").json().get(0);
    assertThat(fec.mode()).hasValue(theirs.at("/active/0").asText());
    assertThat(fec.correctedBlocks())
        .hasValue(theirs.at("/statistics/corrected_blocks/total").asLong());
    assertThat(fec.uncorrectableBlocks())
        .hasValue(theirs.at("/statistics/uncorrectable_blocks/total").asLong());
    assertThat(fec.correctedBits())
        .hasValue(theirs.at("/statistics/corrected_bits/total").asLong());
    assertThat(ROOT.sh("ethtool -S simeth0"))
        .contains("rx_err_lane_2_phy: " + fec.lanes().get(2).correctedBits().orElseThrow());
    Cable.Reporter reporter = getOnlyElement(ours.reporters());
    JsonNode health =
        ROOT.run("devlink", "-j", "health", "show")
            .json()
            .get("health")
            .get(reporter.handle())
            .get(0);
    assertThat(reporter)
        .isEqualTo(
            new Cable.Reporter(
                "platform/simeth.0",
                health.get("reporter").asText(),
                health.get("state").asText().equals("healthy"),
                health.get("error").asLong(),
                health.get("recover").asLong()));
    assertThat(ours.temperatures())
        .containsExactly(new Cable.Sensor("temp1", 106.5, OptionalDouble.of(105)));
    assertThat(ours.pcieErrors().stream().map(each -> each.address().toString()))
        .containsExactly("0000:01:00.0", "0000:00:1c.0")
        .inOrder();

    String findings = policy.judge(after).findings().toString();
    assertThat(findings)
        .contains("DEGRADED fec-uncorrectable rxe2/1: simeth0: 2 uncorrectable blocks");
    assertThat(findings)
        .containsMatch("FAILED bit-error-ratio rxe2/1: .* on lane 3, .*SN0987654321XYZW");
    assertThat(findings).contains("1 correctable error in the interval (RxErr, BadTLP)");
    assertThat(findings).contains("DEGRADED firmware-health");
    assertThat(findings).contains("DEGRADED temperature");
  }

  @Test
  void aDeadLinkHasEthtoolsReasonAndACaptureKeepsIt(@TempDir Path folder) {
    eth.parameter("down_reason", "3,1");
    ROOT.sh("ip link set simeth0 carrier off");
    assertThat(ROOT.sh("ethtool simeth0"))
        .contains("Bad signal integrity, Large number of physical errors");
    await("the port to go down", () -> !HOST.inventory().ports().get(0).isActive());
    assertThat(HealthPolicy.installed().examine(HOST).findings().toString())
        .contains("the driver of simeth0 says: bad signal integrity (many physical errors)");
    String file = folder.resolve("capture").toString();
    Outcome.ofRdmamap("capture", "--no-mask", "--device", "rxe2", file).text();
    assertThat(CableReader.of(Capture.replay(Path.of(file))).read().cables())
        .containsExactly(read());
  }

  @Test
  void withoutThePrivilegeOnlyTheModuleIsMissing() {
    JsonNode cable = NOBODY.rdmamap("cables", "--json", "--device", "rxe2").json().at("/cables/0");
    assertThat(cable.get("absent").toString())
        .isEqualTo("{\"module\":\"reading a module takes CAP_NET_ADMIN\"}");
    assertThat(cable.at("/fec/mode").asText()).isEqualTo("RS");
  }

  @Test
  void aScrapeLeavesTheModuleToTheBackground() {
    SimpleMeterRegistry registry = new SimpleMeterRegistry();
    eth.parameter("module_ms", 300);
    try (RdmaMetrics metrics = RdmaMetrics.builder(HOST).timeLimit(Duration.ofMinutes(1)).build()) {
      metrics.bindTo(registry);
      assertThat(registry.find("rdma.cable.fec.corrected.errors").functionCounter()).isNotNull();
      assertThat(registry.find("rdma.cable.module.temperature").gauge()).isNull();
      await(
          "the module",
          () -> {
            metrics.refresh();
            return registry.find("rdma.cable.module.temperature").gauge() != null;
          });
    }
  }
}
