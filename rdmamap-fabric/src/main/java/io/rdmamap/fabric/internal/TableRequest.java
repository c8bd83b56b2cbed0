package io.rdmamap.fabric.internal;

import com.google.common.collect.ImmutableList;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A GetTable to the subnet administrator. */
final class TableRequest<R> extends Request<List<R>> {
  private static final int STRIDE = 44;
  private static final int COMPONENT_MASK = 48;
  private static final int RECORDS = 56;
  private static final int NO_RECORDS = 0x0300;

  /** A kind of record: its attribute, the bytes that are read of it, and how. */
  record Table<R>(int attribute, int size, Function<ByteBuffer, R> decoder) {
    Request<List<R>> whole() {
      return where(0, record -> {});
    }

    /** Asks for the records that equal a pattern in the fields whose bits are in the mask. */
    Request<List<R>> where(long mask, Consumer<ByteBuffer> pattern) {
      return new TableRequest<>(this, mask, pattern);
    }
  }

  private final Table<R> table;
  private final long mask;
  private final Consumer<ByteBuffer> pattern;

  private TableRequest(Table<R> table, long mask, Consumer<ByteBuffer> pattern) {
    super(Service.ADMINISTRATOR, GET_TABLE, table.attribute);
    this.table = table;
    this.mask = mask;
    this.pattern = pattern;
  }

  @Override
  void fill(ByteBuffer mad) {
    pattern.accept(mad.putLong(COMPONENT_MASK, mask).slice(RECORDS, table.size));
  }

  @Override
  @Nullable List<R> decode(ByteBuffer reply) {
    int length = reply.limit() - RECORDS;
    if (length <= 0) {
      return length == 0 ? List.of() : null;
    }
    int stride = Long.BYTES * reply.getChar(STRIDE);
    // The last record need not be padded to the stride.
    if (stride < table.size || (length % stride != 0 && length % stride < table.size)) {
      return null;
    }
    ImmutableList.Builder<R> records = ImmutableList.builderWithExpectedSize(length / stride + 1);
    for (int at = RECORDS; at < reply.limit(); at += stride) {
      records.add(table.decoder.apply(reply.slice(at, table.size)));
    }
    return records.build();
  }

  @Override
  @Nullable List<R> answerFor(int status) {
    return status == NO_RECORDS ? List.of() : null;
  }

  @Override
  boolean isHeavy() {
    return mask == 0;
  }
}
