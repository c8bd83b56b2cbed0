package io.rdmamap.cli.internal.health;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Verdict;
import io.rdmamap.support.Examination;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code doctor} says of the simulated hosts. */
@Tag("slow")
class DoctorPresetsTest extends Examination {

  @ParameterizedTest
  @EnumSource(HostPreset.class)
  void oneCallIsTheCommand(HostPreset preset) throws InterruptedException {
    use(FakeHost.builder().preset(preset));
    HealthReport report = HealthPolicy.installed().examine(fake.host(), Duration.ofMillis(10));
    var json =
        Outcome.parse(
            Outcome.ofRdmamap("doctor", "--simulate", preset.toString(), "-i", "10ms", "--json")
                .out());
    assertThat(Verdict.valueOf(json.get("verdict").asText())).isEqualTo(report.verdict());
    assertThat(json.findValuesAsText("message"))
        .containsExactlyElementsIn(report.findings().stream().map(Finding::message).toList());
  }
}
