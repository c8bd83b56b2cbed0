package io.rdmamap.counter;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.counter.CounterGroup.HARDWARE;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
  void driversThatShareANameDifferOnlyInWidthAndScope() {
    for (CatalogSection section : CatalogSection.load()) {
      if (section.group() == HARDWARE) {
        for (CounterInfo row : section.rows().values()) {
          CounterInfo common = CounterCatalog.describe(HARDWARE, row.name());
          assertWithMessage(row.toString()).that(gist(common)).isEqualTo(gist(row));
        }
      }
    }
  }

  private static List<Object> gist(CounterInfo info) {
    return List.of(info.description(), info.kind(), info.unit(), info.category(), info.symptom());
  }

  @ParameterizedTest
  @CsvSource({
    "mlx5_core, max_retry_exceeded, 32",
    "bnxt_en, rx_dct_connect, 64",
    "mana, out_of_buffer, 64",
    ", out_of_buffer, 32",
    ", out_of_buffer max_retry_exceeded, 64",
    "a_later_driver, out_of_buffer max_retry_exceeded, 64",
    ", requester_timeout, 64",
  })
  void theDriverPrevailsOverTheNames(String driver, String neighbours, int bits) {
    List<String> names = List.of(("rx_write_requests " + neighbours).split(" "));
    assertThat(CounterCatalog.describe(HARDWARE, names, driver).get(0).bits()).hasValue(bits);
  }

  @Test
  void aFamiliarNameIsWatchedOnAnyDriver() {
    for (String driver : List.of("hns3", "a_later_driver")) {
      assertThat(
              CounterCatalog.describe(HARDWARE, List.of("local_ack_timeout_err"), driver)
                  .get(0)
                  .symptom())
          .hasValue(Symptom.ACK_TIMEOUT);
    }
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
