package io.rdmamap.internal.counter;

import io.rdmamap.internal.fs.Attribute;
import io.rdmamap.internal.fs.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An attribute that is read often but seldom changes, and so is seldom parsed. */
final class SteadyValue<T> {
  private final Attribute attribute;
  private final Function<String, T> parser;
  private byte[] lastBytes = {};
  private @Nullable T last;

  SteadyValue(Attribute attribute, Function<String, T> parser) {
    this.attribute = attribute;
    this.parser = parser;
  }

  /** Returns the value now; null, with a problem, if it cannot be had. */
  @Nullable T read(ByteBuffer scratch) {
    try {
      ByteBuffer bytes = attribute.read(scratch);
      if (last == null || !isSame(bytes)) {
        lastBytes = new byte[bytes.position()];
        bytes.get(0, lastBytes);
        last = attribute.parse(Text.decode(bytes), parser);
      }
      return last;
    } catch (IOException e) {
      attribute.report(e);
      return null;
    }
  }

  private boolean isSame(ByteBuffer bytes) {
    boolean same = bytes.position() == lastBytes.length;
    for (int i = 0; same && i < lastBytes.length; i++) {
      same = bytes.get(i) == lastBytes[i];
    }
    return same;
  }
}
