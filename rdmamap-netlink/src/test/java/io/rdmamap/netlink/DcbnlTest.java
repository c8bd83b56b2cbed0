package io.rdmamap.netlink;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.netlink.Wire.attribute;
import static io.rdmamap.netlink.Wire.u8;

import io.rdmamap.device.Problem;
import io.rdmamap.netlink.internal.kernel.Dcbnl;
import io.rdmamap.netlink.internal.message.Attributes;
import io.rdmamap.netlink.internal.message.QueryFailure;
import io.rdmamap.qos.NetdevQos;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Replies that the pretend driver of the kernel tests does not give. */
@SuppressWarnings("ByteBufferBackingArray") // Wire.buffer() allocates.
class DcbnlTest {
  private static final byte[] DSCP_26 = app(5, 3, 26);

  private static byte[] app(int selector, int priority, int value) {
    ByteBuffer entry = Wire.buffer(4).put((byte) selector).put((byte) priority);
    return attribute(1, entry.putShort((short) value).array());
  }

  private static NetdevQos decode(byte[] reply) {
    NetdevQos.Builder qos = NetdevQos.builder("eth0");
    Dcbnl.decode(new Attributes(Wire.buffer(reply.length).put(reply), 0, reply.length), qos);
    return qos.build();
  }

  private static NetdevQos ieee(byte[]... attributes) {
    return decode(attribute(13, attributes));
  }

  @Test
  void whatTheDriverLeftOutIsUnknown() {
    NetdevQos qos = ieee(attribute(3));
    assertThat(qos.pfcPriorities()).isEmpty();
    assertThat(qos.etsClasses()).isEmpty();
    assertThat(qos.managedByFirmware()).isEmpty();
  }

  @Test
  void aTrustTableOutranksTheMap() {
    assertThat(ieee(attribute(3, DSCP_26), attribute(11, u8(2, 255), u8(1, 5))).trust())
        .hasValue(NetdevQos.Trust.PCP);
    assertThat(ieee(attribute(3), attribute(11, u8(1, 5))).trust()).hasValue(NetdevQos.Trust.DSCP);
  }

  @Test
  void roceV2sEntryOutranksV1sAndOthersArePassedOver() {
    byte[] v1 = app(1, 5, 0x8915);
    assertThat(ieee(attribute(3, v1)).rocePriority()).hasValue(5);
    NetdevQos qos =
        ieee(attribute(3, v1, app(3, 3, 4791), app(2, 6, 4791), app(1, 16, 0), DSCP_26));
    assertThat(qos.rocePriority()).hasValue(3);
    assertThat(qos.defaultPriority()).isEmpty();
    assertThat(qos.dscpToPriority()).containsExactly(26, 3);
  }

  @Test
  void anyDamageGivesSettingsOrAMalformedReply() {
    byte[] whole =
        attribute(
            13,
            attribute(1, new byte[59]),
            attribute(2, new byte[136]),
            attribute(3, DSCP_26, app(1, 2, 0)),
            attribute(7, new byte[64]),
            attribute(11, u8(1, 5)));
    var random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 20_000; i++) {
      byte[] damaged = whole.clone();
      damaged[random.nextInt(whole.length)] = (byte) random.nextInt();
      damaged[random.nextInt(whole.length)] = (byte) random.nextInt();
      try {
        assertThat(decode(damaged).trust()).isPresent();
      } catch (QueryFailure e) {
        assertThat(e.kind()).isEqualTo(Problem.Kind.MALFORMED);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(0);
  }
}
