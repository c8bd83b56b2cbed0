package io.rdmamap.device;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.testing.EqualsTester;
import io.rdmamap.internal.name.NaturalOrder;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueTypesTest {
  @Test
  void naturalOrderIsATotalOrder() {
    List<String> names =
        List.of("a", "a0", "a01", "a1", "a1b", "a2", "a10", "a99999999999999999999", "a_1", "b");
    assertThat(ImmutableList.sortedCopyOf(NaturalOrder.INSTANCE, Lists.reverse(names)))
        .isEqualTo(names);

    Random random = new Random(2);
    List<String> sorted =
        Stream.generate(
                () ->
                    random
                        .ints(random.nextInt(6), 0, 6)
                        .mapToObj(i -> "0019a-".substring(i, i + 1))
                        .collect(Collectors.joining()))
            .limit(400)
            .distinct()
            .sorted(NaturalOrder.INSTANCE)
            .toList();
    for (int i = 0; i < sorted.size(); i++) {
      for (int j = 0; j < sorted.size(); j++) {
        assertThat(Integer.signum(NaturalOrder.INSTANCE.compare(sorted.get(i), sorted.get(j))))
            .isEqualTo(Integer.signum(i - j));
      }
    }
  }

  @Test
  void identifiersSurviveTheirOwnSpelling() {
    Random random = new Random(3);
    for (int i = 0; i < 500; i++) {
      Guid guid = new Guid(random.nextLong());
      Gid gid = new Gid(random.nextLong(), random.nextLong());
      PciAddress address =
          new PciAddress(
              random.nextInt() >>> random.nextInt(32),
              random.nextInt(256),
              random.nextInt(32),
              random.nextInt(8));
      assertThat(Guid.parse(guid.toString())).isEqualTo(guid);
      assertThat(Gid.parse(gid.toString())).isEqualTo(gid);
      assertThat(PciAddress.parse(address.toString())).isEqualTo(address);
    }
  }

  @Test
  void otherSpellings() {
    assertThat(Guid.parse("0xB8CEF6030071F6FC").toString()).isEqualTo("b8ce:f603:0071:f6fc");
    assertThat(Gid.parse("192.0.2.1").toString())
        .isEqualTo("0000:0000:0000:0000:0000:ffff:c000:0201");
    assertThat(PciAddress.parse("00000000:3B:00.0").toString()).isEqualTo("0000:3b:00.0");
    assertThat(PortId.parse("mlx5_0:2")).isEqualTo(PortId.parse("mlx5_0/2"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "localhost",
        ":",
        "0000:3b:20.0",
        "+3b:00.0",
        "1.2.3 Gb/sec",
        "-1 Gb/sec",
        "10 Gb/sec (X)",
        "a/-1"
      })
  void nonsenseIsRefused(String text) {
    for (Function<String, ?> parser :
        List.<Function<String, ?>>of(
            Guid::parse, Gid::parse, PciAddress::parse, LinkRate::parse, PortId::parse)) {
      assertThrows(IllegalArgumentException.class, () -> parser.apply(text));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2.5 Gb/sec (1X SDR), 2500000000, 1, SDR",
    "800 Gb/sec (4X XDR), 800000000000, 4, XDR",
    "10 Gb/sec (4X), 10000000000, 4, ",
    "0 GB/sec, 0, , "
  })
  void rates(String text, long bits, Integer width, String speed) {
    LinkRate rate = LinkRate.parse(text);
    assertThat(rate.bitsPerSecond()).isEqualTo(bits);
    assertThat(rate.width()).isEqualTo(width == null ? OptionalInt.empty() : OptionalInt.of(width));
    assertThat(rate.speed()).isEqualTo(Optional.ofNullable(speed));
    assertThat(rate.toString()).ignoringCase().isEqualTo(text);
  }

  @Test
  void openNames() {
    new EqualsTester()
        .addEqualityGroup(PortState.ACTIVE, PortState.of(4, "ACTIVE ()"), PortState.of("active"))
        .addEqualityGroup(PortState.of(9, "UNKNOWN"), PortState.of(9, "UNKNOWN"))
        .addEqualityGroup(PortState.UNKNOWN)
        .addEqualityGroup(PhysicalState.UNKNOWN)
        .addEqualityGroup(PhysicalState.LINK_UP, PhysicalState.of("LINK_UP"))
        .testEquals();
  }

  @Test
  void filters() {
    DeviceFilter exact = DeviceFilter.only("mlx5_1");
    DeviceFilter prefix = DeviceFilter.only(List.of(DeviceFilter.Term.startingWith("mlx5_1")));
    DeviceFilter withoutPort =
        DeviceFilter.except(List.of(DeviceFilter.Term.named("mlx5_1").port(2)));
    assertThat(exact.includesDevice("mlx5_11")).isFalse();
    assertThat(prefix.includesDevice("mlx5_11")).isTrue();
    assertThat(withoutPort.includesDevice("mlx5_1")).isTrue();
    assertThat(
            Stream.of("mlx5_1/1", "mlx5_1/2", "mlx5_2/1")
                .filter(port -> exact.and(withoutPort).includesPort(PortId.parse(port))))
        .containsExactly("mlx5_1/1");
    assertThat(DeviceFilter.only(List.of()).includesDevice("a")).isFalse();
  }
}
