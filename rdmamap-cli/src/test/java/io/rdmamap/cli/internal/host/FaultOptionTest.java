package io.rdmamap.cli.internal.host;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.HostPreset;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FaultOptionTest {
  @ParameterizedTest
  @EnumSource(HostPreset.class)
  @Tag("slow")
  void aPlainDoctorFindsEachFault(HostPreset preset) {
    assertFound(preset, "dead-rail", "(port-state|expected-ports)");
    assertFound(preset, "slow-link", "link-rate");
    assertFound(preset, "worn-cable", "packet-loss");
  }

  @Test
  @Tag("slow")
  void aPlainDoctorFindsAHungAdapter() {
    assertFound(HostPreset.ROCE_SERVER, "hung-adapter", "device-hung");
  }

  private static void assertFound(HostPreset preset, String fault, String rule) {
    Outcome doctor = Outcome.ofRdmamap("doctor", "--simulate", preset.toString(), "--fault", fault);
    assertWithMessage(doctor.toString()).that(doctor.status()).isAnyOf(1, 2);
    assertThat(doctor.out()).containsMatch("(DEGRADED|FAILED) +" + rule);
    assertThat(doctor.err()).contains("with " + fault + " on ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "list --fault dead-rail | --fault needs --simulate",
        "list --simulate laptop --fault fire | choose from [dead-rail, slow-link,",
        "list --simulate laptop --fault dead-rail --fault dead-rail | no usable rail is left"
      })
  void aWrongCallSaysWhy(String command, String why) {
    Outcome outcome = Outcome.ofRdmamap(command.split(" "));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(why);
  }
}
