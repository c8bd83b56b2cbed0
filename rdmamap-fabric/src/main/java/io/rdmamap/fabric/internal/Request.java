package io.rdmamap.fabric.internal;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One question. Only the subclasses in this package can make one, and the method is always Get or
 * GetTable.
 *
 * @param <T> the decoded answer
 */
public abstract class Request<T> {
  static final int SIZE = 256;
  static final int HEADER_SIZE = 24;
  static final int CLASS = 1;
  static final int STATUS = 4;

  /** The low half of the transaction ID. The kernel overwrites the high half. */
  static final int TRANSACTION = 12;

  static final int GET = 0x01;
  static final int GET_TABLE = 0x12;

  private static final int METHOD = 3;
  private static final int ADMINISTRATOR_KEY = 36;
  private static final int ATTRIBUTE = 16;
  private static final int RESPONSE = 0x80;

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

  final Service service;
  private final byte method;
  final int attribute;

  Request(Service service, int method, int attribute) {
    this.method = (byte) method;
    this.service = service;
    this.attribute = attribute;
  }

  /** Fills in what follows the common header. */
  abstract void fill(ByteBuffer mad);

  /** Returns the answer in a successful reply, or null if it is cut short or answers another. */
  abstract @Nullable T decode(ByteBuffer reply);

  /** Returns the answer that a status other than 0 stands for, if any does. */
  @Nullable T answerFor(int status) {
    return null;
  }

  /** Returns whether the answer is costly to make, so that it must not be asked again in haste. */
  boolean isHeavy() {
    return false;
  }

  final byte[] encode(int transaction, long key) {
    ByteBuffer mad = ByteBuffer.allocate(SIZE);
    mad.put((byte) 1).put(service.managementClass).put(service.version).put(method);
    mad.putLong(ADMINISTRATOR_KEY, key);
    fill(mad.putInt(TRANSACTION, transaction).putShort(ATTRIBUTE, (short) attribute));
    return mad.array();
  }

  final boolean isAnsweredBy(ByteBuffer reply) {
    return reply.get(CLASS) == service.managementClass
        && reply.get(METHOD) == (byte) (method | RESPONSE)
        && reply.getChar(ATTRIBUTE) == attribute;
  }
}
