package io.rdmamap.counter;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.counter.CounterGroup.HARDWARE;

import java.util.List;
import org.junit.jupiter.api.Test;

class CounterCatalogTest {
  @Test
  void everyRowIsASentence() {
    List<CounterInfo> rows =
        CatalogSection.load().stream()
            .flatMap(section -> section.rows().values().stream())
            .toList();
    assertThat(rows.size()).isGreaterThan(300);
    for (CounterInfo row : rows) {
      assertThat(row.description().orElseThrow()).matches("[A-Z][^{}|]+\\.");
      assertWithMessage(row.toString()).that(!row.canWrap() || row.bits().isPresent()).isTrue();
    }
  }

  @Test
  void neighboursOrTheDriverSettleASharedName() {
    String name = "duplicate_request";
    assertThat(
            CounterCatalog.describe(HARDWARE, List.of(name, "rx_write_requests"), null)
                .get(0)
                .bits())
        .hasValue(32);
    assertThat(CounterCatalog.describe(HARDWARE, List.of(name), "rxe").get(0).bits()).hasValue(64);
    assertThat(CounterCatalog.describe(HARDWARE, name).bits()).isEmpty();
  }

  @Test
  void anotherDriversMeaningIsNotBorrowed() {
    assertThat(
            CounterCatalog.describe(HARDWARE, List.of("req_cqe_error"), "ionic")
                .get(0)
                .description())
        .isEmpty();
  }

  @Test
  void representorsCountersAreMlx5s() {
    CounterInfo info = CounterCatalog.describe(HARDWARE, "vport_out_of_buffer");
    assertThat(info.name()).isEqualTo("vport_out_of_buffer");
    assertThat(info.category()).isEqualTo(CounterInfo.Category.ERROR);
  }
}
