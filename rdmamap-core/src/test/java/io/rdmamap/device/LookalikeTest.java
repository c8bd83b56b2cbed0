package io.rdmamap.device;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.internal.device.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text that is nearly a value must not become another one. */
class LookalikeTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "0000:0000:0000:0000:00000:0000:0000:001",
        ":::::::fe800000000000000000000000000001",
        "\u0661\u0660.0.0.1",
        "\uff46e80::1"
      })
  void gidNeedsItsColonsInPlaceAndAsciiDigits(String text) {
    assertThrows(IllegalArgumentException.class, () -> Gid.parse(text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"b8ce:f6030:071:f6fc", "b8ce::f603:0071:f6fc", "b8cef6030071f6fc:"})
  void guidNeedsItsColonsInPlace(String text) {
    assertThrows(IllegalArgumentException.class, () -> Guid.parse(text));
  }

  @Test
  void guidMayBeInBytesAsIpLinkPrintsIt() {
    assertThat(Guid.parse("b8:ce:f6:03:00:71:f6:fc")).isEqualTo(new Guid(0xb8cef6030071f6fcL));
  }

  @Test
  void bareNameMustBeOfItsOwnKind() {
    assertThat(Values.portState("ACTIVE")).isEqualTo(PortState.ACTIVE);
    assertThrows(IllegalArgumentException.class, () -> Values.portState("CA"));
    assertThrows(IllegalArgumentException.class, () -> Values.physicalState("ACTIVE"));
  }
}
