package io.rdmamap.fabric.internal;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One question. Its method is always Get or GetTable, so none changes anything.
 *
 * @param <T> the decoded answer
 * @param isHeavy whether the answer is costly to make, so that it must not be asked again in haste
 * @param fill fills in what follows the common header
 */
public record Request<T>(
    Service service,
    boolean isTable,
    int attribute,
    boolean isHeavy,
    Consumer<ByteBuffer> fill,
    Decoder<T> decoder) {
  /** A Get of the administrator's ClassPortInfo, which even one that wants a key answers. */
  public static final Request<Boolean> SIGN_OF_LIFE =
      new Request<>(Service.ADMINISTRATOR, false, 0x01, false, mad -> {}, (reply, status) -> true);

  static final int SIZE = 256;
  static final int HEADER_SIZE = 24;
  static final int CLASS = 1;
  static final int STATUS = 4;

  /** The low half of the transaction ID. The kernel overwrites the high half. */
  static final int TRANSACTION = 12;

  /** Asks a performance agent about itself as a whole. */
  static final int NO_PORT = -1;

  private static final int GET = 0x01;
  private static final int GET_TABLE = 0x12;

  private static final int METHOD = 3;
  private static final int ADMINISTRATOR_KEY = 36;
  private static final int ATTRIBUTE = 16;
  private static final int RESPONSE = 0x80;
  private static final int DATA = 64;
  private static final int PORT_SELECT = DATA + 1;

  interface Decoder<T> {
    /** Returns null if the reply is a refusal, is cut short, or answers something else. */
    @Nullable T decode(ByteBuffer reply, int status);
  }

  /** The two management classes that are spoken to. */
  enum Service {
    ADMINISTRATOR(3, 2),
    PERFORMANCE(4, 1);

    final byte managementClass;
    final byte version;

    Service(int managementClass, int version) {
      this.managementClass = (byte) managementClass;
      this.version = (byte) version;
    }
  }

  /**
   * A Get to a performance agent. CounterSelect stays 0: only a Set would act on it. A switch must
   * name the port in its reply. An adapter's LID already tells the port, and mlx5 leaves the field
   * 0.
   */
  static <T> Request<T> performance(
      int attribute, int port, boolean ofSwitch, Function<ByteBuffer, T> read) {
    Consumer<ByteBuffer> fill = mad -> mad.put(PORT_SELECT, (byte) Math.max(port, 0));
    Decoder<T> decoder =
        (reply, status) -> {
          if (status != 0 || reply.limit() < SIZE) {
            return null;
          }
          int echo = Byte.toUnsignedInt(reply.get(PORT_SELECT));
          return port == NO_PORT || echo == port || (echo == 0 && !ofSwitch)
              ? read.apply(reply.slice(DATA, SIZE - DATA))
              : null;
        };
    return new Request<>(Service.PERFORMANCE, false, attribute, false, fill, decoder);
  }

  private byte method() {
    return (byte) (isTable ? GET_TABLE : GET);
  }

  byte[] encode(int transaction, long key) {
    ByteBuffer mad = ByteBuffer.allocate(SIZE);
    mad.put((byte) 1).put(service.managementClass).put(service.version).put(method());
    mad.putLong(ADMINISTRATOR_KEY, key);
    fill.accept(mad.putInt(TRANSACTION, transaction).putShort(ATTRIBUTE, (short) attribute));
    return mad.array();
  }

  boolean isAnsweredBy(ByteBuffer reply) {
    return reply.get(CLASS) == service.managementClass
        && reply.get(METHOD) == (byte) (method() | RESPONSE)
        && reply.getChar(ATTRIBUTE) == attribute;
  }
}
