package io.rdmamap.fabric.internal;

import com.google.common.collect.ImmutableList;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A kind of record that the administrator has: its attribute, the bytes that are read, and how. */
record Table<R>(int attribute, int size, Function<ByteBuffer, R> decoder) {
  private static final int STRIDE = 44;
  private static final int COMPONENT_MASK = 48;
  private static final int RECORDS = 56;
  private static final int NO_RECORDS = 0x0300;

  Request<List<R>> whole() {
    return where(0, record -> {});
  }

  /** Asks for the records that equal a pattern in the fields whose bits are in the mask. */
  Request<List<R>> where(long mask, Consumer<ByteBuffer> pattern) {
    Consumer<ByteBuffer> fill =
        mad -> pattern.accept(mad.putLong(COMPONENT_MASK, mask).slice(RECORDS, size));
    return new Request<>(
        Request.Service.ADMINISTRATOR, true, attribute, mask == 0, fill, this::decode);
  }

  private @Nullable List<R> decode(ByteBuffer reply, int status) {
    if (status != 0) {
      return status == NO_RECORDS ? List.of() : null;
    }
    int length = reply.limit() - RECORDS;
    if (length <= 0) {
      return length == 0 ? List.of() : null;
    }
    int stride = Long.BYTES * reply.getChar(STRIDE);
    // The last record need not be padded to the stride.
    if (stride < size || (length % stride != 0 && length % stride < size)) {
      return null;
    }
    ImmutableList.Builder<R> records = ImmutableList.builderWithExpectedSize(length / stride + 1);
    for (int at = RECORDS; at < reply.limit(); at += stride) {
      records.add(decoder.apply(reply.slice(at, size)));
    }
    return records.build();
  }
}
