package io.rdmamap.placement;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterSyntaxTest {
  private static final List<PortId> PORTS =
      Stream.of("mlx4_0/1", "mlx4_0/2", "mlx5_1/1", "mlx5_11/1").map(PortId::parse).toList();

  private static String kept(DeviceFilter filter) {
    return PORTS.stream().filter(filter::includesPort).map(PortId::toString).collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mlx5_1 | mlx5_1/1 mlx5_11/1",
        "=mlx5_1 | mlx5_1/1",
        "^mlx5_1 | mlx4_0/1 mlx4_0/2",
        "^=mlx5_1,mlx4_0:2 | mlx4_0/1 mlx5_11/1",
        "mlx:2 | mlx4_0/2",
        "=mlx4_0:1:0:3,mlx5_1::1 | mlx4_0/1 mlx5_1/1",
        "',mlx4_0:2,,' | mlx4_0/2",
        "' =mlx5_1\t' | mlx5_1/1",
        "'' | mlx4_0/1 mlx4_0/2 mlx5_1/1 mlx5_11/1",
        "= | mlx4_0/1 mlx4_0/2 mlx5_1/1 mlx5_11/1",
        "^ | ''",
      })
  void nccl(String value, String expected) {
    assertThat(kept(NcclIbHca.parse(value))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mlx5_1:1,mlx4_0:2,eth0 | mlx4_0/2 mlx5_1/1",
        "^mlx5_1:1,mlx4_0 | mlx5_11/1",
        "all | mlx4_0/1 mlx4_0/2 mlx5_1/1 mlx5_11/1",
      })
  void ucx(String value, String expected) {
    assertThat(kept(UcxNetDevices.parse(value))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mlx5_0:x | 8", "mlx5_0: | 8", "=^mlx5_0 | 2", "a,^b | 3", "a,=b | 3", "a, b | 3", ":1 | 1",
        "a:1:2:3:4 | 8", "a:99999999999 | 3", "a/1 | 2", "mlx5* | 5", "\"a\" | 1", "a;b | 2",
            "a\u00a0 | 2",
      })
  void malformedValueNamesThePosition(String value, int position) {
    assertThat(assertThrows(IllegalArgumentException.class, () -> NcclIbHca.parse(value)))
        .hasMessageThat()
        .contains("at position " + position + " ");
  }

  @Test
  void refusesWhatCannotBeSaid() {
    assertThrows(IllegalArgumentException.class, () -> UcxNetDevices.parse(" "));
    assertThrows(IllegalArgumentException.class, () -> UcxNetDevices.parse("a:1:2"));
    assertThrows(IllegalArgumentException.class, () -> UcxNetDevices.format(List.of()));
    assertThrows(
        IllegalArgumentException.class, () -> NcclIbHca.format(List.of(new PortId("a,b", 1))));
    assertThrows(IllegalArgumentException.class, () -> NcclIbHca.parse("a".repeat(70_000)));
  }

  @Test
  void everySetOfPortsReadsBack() {
    for (Set<PortId> ports : Sets.powerSet(ImmutableSet.copyOf(PORTS))) {
      DeviceFilter filter = DeviceFilter.onlyPorts(ports);
      assertThat(kept(NcclIbHca.parse(NcclIbHca.format(filter, PORTS)))).isEqualTo(kept(filter));
      if (!ports.isEmpty()) {
        assertThat(kept(UcxNetDevices.parse(UcxNetDevices.format(filter, PORTS))))
            .isEqualTo(kept(filter));
      }
    }
    assertThat(NcclIbHca.format(List.of(PortId.parse("mlx5_1/1")))).isEqualTo("=mlx5_1:1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mlx5_[0-2]:1    | mlx5_0:1,mlx5_1:1,mlx5_2:1
          ^mlx5_[9-10],a  | ^mlx5_9,mlx5_10,a
          ibp[3-4]s0:1    | ibp3s0:1,ibp4s0:1
          mlx4_0:[1-2]    | mlx4_0:1,mlx4_0:2
          a[07-08],b[1-1] | a7,a8,b1
          """)
  void ucxRangeStandsForItsEntries(String value, String expanded) {
    assertThat(UcxNetDevices.parse(value)).isEqualTo(UcxNetDevices.parse(expanded));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a[3-0]          | at least 3 at position 5
          a[0,1]          | position 4
          a[0-1           | the end
          a0-1]           | position 5
          a[-1-1]         | position 3
          a[0-1]:[1-2]    | one range
          a[0-128]        | over 128 entries
          a[0-127],b      | over 128 entries
          a[0-2147483647] | over 128 entries
          """)
  void badUcxRangeIsRefused(String value, String message) {
    assertThat(assertThrows(IllegalArgumentException.class, () -> UcxNetDevices.parse(value)))
        .hasMessageThat()
        .contains(message);
  }

  @Test
  void onlyUcxHasRanges() {
    assertThat(UcxNetDevices.parse("a[0-127]").includesDevice("a127")).isTrue();
    assertThat(assertThrows(IllegalArgumentException.class, () -> NcclIbHca.parse("mlx5_[0-3]")))
        .hasMessageThat()
        .contains("no ranges");
  }
}
