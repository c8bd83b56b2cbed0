package io.rdmamap.health;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.Symptom;
import io.rdmamap.support.Examination;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No counter that the catalogue calls an error can rise by a million in ten seconds unseen. */
class EveryErrorCounterTest extends Examination {
  private static final Set<Symptom> MAY_BE_THE_APPLICATION =
      Set.of(Symptom.WORK_FAILED, Symptom.OTHER_ERROR);

  @ParameterizedTest
  @EnumSource(
      names = {"MLX5_ROCE", "MLX4", "RXE", "IRDMA_ROCE", "BNXT_RE", "EFA", "HFI1", "IONIC", "MANA"})
  void floodIsAFaultOrForTheApplicationANote(DeviceProfile profile) {
    use(FakeHost.builder().device(profile, "d", device -> device.gidSlots(8)));
    DeviceCounters device = fake.host().counters().devices().get(0);
    List<CounterInfo> ofPort = errors(device.ports().get(0).counters());
    List<CounterInfo> ofDevice = errors(device.hwCounters().counters());
    HealthReport report =
        over(
            10,
            () -> {
              ofPort.forEach(info -> fake.port("d", 1).advanceCounter(info.toString(), 1_000_000));
              ofDevice.forEach(info -> fake.device("d").advanceCounter(info.name(), 1_000_000));
            });
    assertThat(ofPort).isNotEmpty();
    List<CounterInfo> all = new ArrayList<>(ofPort);
    all.addAll(ofDevice);
    for (CounterInfo info : all) {
      String name = info.group().isConnectionManager() ? info.toString() : info.name();
      Severity worst =
          report.findings().stream()
              .filter(finding -> finding.message().startsWith(name + " rose by"))
              .map(Finding::severity)
              .max(Comparator.naturalOrder())
              .orElse(Severity.SKIPPED);
      Symptom symptom = info.symptom().orElseThrow();
      // hfi1's count of replays stops at 15, which is no flood.
      boolean note =
          MAY_BE_THE_APPLICATION.contains(symptom)
              || (symptom == Symptom.LINK_REPLAY && info.bits().orElseThrow() == 4);
      assertWithMessage(name)
          .that(worst)
          .isIn(note ? List.of(Severity.NOTE) : List.of(Severity.DEGRADED, Severity.FAILED));
    }
  }

  private static List<CounterInfo> errors(List<Counter> counters) {
    return counters.stream()
        .map(Counter::info)
        .filter(info -> info.category() == CounterInfo.Category.ERROR)
        .toList();
  }
}
