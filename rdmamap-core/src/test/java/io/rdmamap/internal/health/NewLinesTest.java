package io.rdmamap.internal.health;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.queue.CqOverrun;
import io.rdmamap.queue.KernelLog;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NewLinesTest {
  private static final List<RdmaDevice> DEVICES =
      List.of(DeviceBuilder.of("rxe0").build(), DeviceBuilder.of("rxe1").build());

  /** Three overruns on rxe0, then many on rxe1. */
  private static List<CqOverrun> log(int lines, boolean stamped) {
    var text = new StringBuilder();
    for (int i = 0; i < lines; i++) {
      text.append(stamped ? "[ " + i + ".000000] " : "");
      text.append(i < 3 ? "rxe0" : "rxe1").append(": cq#2 rxe_cq_post: queue full\n");
    }
    return KernelLog.read(text, DEVICES).cqOverruns();
  }

  @ParameterizedTest
  @CsvSource({"10,10", "10,15", "10,3000", "3000,3000", "3000,3005", "1500,4000"})
  void onlyWhatALogGainedIsNewHoweverLongItIs(int before, int now) {
    for (boolean stamped : List.of(true, false)) {
      List<NewLines<CqOverrun>> found =
          NewLines.<CqOverrun>in(
              log(before, stamped),
              log(now, stamped),
              CqOverrun::device,
              CqOverrun::line,
              CqOverrun::count);
      assertThat(
              found.stream()
                  .map(lines -> lines.last().device().orElseThrow() + " " + lines.count()))
          .containsExactlyElementsIn(now == before ? List.of() : List.of("rxe1 " + (now - before)));
    }
  }
}
