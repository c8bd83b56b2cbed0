package io.rdmamap.netlink.internal.kernel;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.cable.Fec;
import io.rdmamap.netlink.internal.message.Attributes;
import io.rdmamap.netlink.internal.message.Query;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class FecCountsTest {
  private static byte[] u64s(long... values) {
    ByteBuffer bytes = ByteBuffer.allocate(8 * values.length).order(ByteOrder.nativeOrder());
    bytes.asLongBuffer().put(values);
    return bytes.array();
  }

  private static FecCounts decode(Query attributes) {
    byte[] message = attributes.encode(1);
    return EthtoolNl.fec(
        new Attributes(
            ByteBuffer.wrap(message).order(ByteOrder.nativeOrder()), 16, message.length));
  }

  @Test
  void netlinksLanesAndAnEmptyArray() {
    Query arrays = Query.single(0).with(2, u64s(30, 10, 20)).with(3, u64s(1, 0, 1)).with(4, u64s());
    Fec fec = decode(Query.single(0).with(4, 51).withNest(5, arrays)).toFec();
    assertThat(fec.mode()).hasValue("BaseR");
    assertThat(fec.correctedBlocks()).hasValue(30);
    assertThat(fec.correctedBits()).isEmpty();
    assertThat(fec.lanes().get(1))
        .isEqualTo(new Fec.Lane(2, OptionalLong.empty(), OptionalLong.of(20), OptionalLong.of(1)));
  }

  @Test
  void statisticsFillWhatNetlinkLacks() {
    FecCounts counts = decode(Query.single(0).withNest(5, Query.single(0).with(4, u64s(7))));
    Map.of(
            "rx_corrected_bits_phy",
            8L,
            "rx_err_lane_3_phy",
            5L,
            "rx_pcs_symbol_err_phy",
            2L,
            "rx_bits",
            99L,
            "rx_bytes",
            1L)
        .forEach(counts::addStatistic);
    Fec fec = counts.toFec();
    assertThat(fec.correctedBits()).hasValue(7);
    assertThat(fec.symbolErrors()).hasValue(2);
    assertThat(fec.receivedBits()).hasValue(99);
    assertThat(fec.lanes().get(3).correctedBits()).hasValue(5);
    assertThat(fec.uncorrectableBlocks()).isEmpty();
  }
}
