package io.rdmamap.netlink.internal.message;

import static io.rdmamap.netlink.internal.message.QueryFailure.malformed;

import io.rdmamap.device.Problem;
import io.rdmamap.internal.call.DriverCall;
import io.rdmamap.internal.failure.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends requests and frames their replies, on a socket that it opens at need. Not thread-safe. */
public final class Conversation implements AutoCloseable {
  private static final int NOOP = 1;
  private static final int ERROR = 2;
  private static final int DONE = 3;
  private static final int MAX_ERRNO = 4095;

  /** The kernel fills up to 32 KiB of what is offered, or a page where pages are larger. */
  private static final int BUFFER_BYTES = 64 * 1024;

  private final NetlinkSource source;
  private final Duration timeLimit;
  private final ByteBuffer buffer =
      ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.nativeOrder());
  private @Nullable NetlinkSocket socket;
  private int sequence;
  private long start;

  public Conversation(NetlinkSource source, Duration timeLimit) {
    this.source = source;
    this.timeLimit = timeLimit;
  }

  /**
   * Passes the attributes of each message of the reply to {@code reader}, which must not keep them.
   *
   * @throws QueryFailure perhaps after some messages have been passed
   */
  public void exchange(Query query, Consumer<Attributes> reader) {
    NetlinkSocket open = socket();
    boolean reusable = false;
    try {
      // Not the host's ticker: a simulated one stands still, and this wait is real.
      start = System.nanoTime();
      long spent = 0;
      open.send(query.encode(++sequence));
      int length;
      do {
        // One long step is no endless reply: the process may have been stopped during it.
        long now = System.nanoTime();
        spent += Math.min(now - start, timeLimit.toNanos() / 2);
        start = now;
        length = receive(open, timeLimit.minusNanos(spent));
      } while (!readDatagram(length, query, reader));
      reusable = true;
    } catch (QueryFailure e) {
      reusable = e.errno() != 0;
      throw e;
    } catch (IOException e) {
      throw new QueryFailure("the netlink socket failed: " + e.getMessage(), e);
    } finally {
      // The kernel refuses a new dump while one is unfinished, so start afresh.
      if (!reusable) {
        close();
      }
    }
  }

  /**
   * Runs exchanges that the kernel passes to a device's driver, which may hang.
   *
   * @throws QueryFailure also if that driver is known not to answer
   */
  public static void withDriver(String device, Runnable exchanges) {
    try {
      DriverCall.make(
          "netlink:" + device,
          () -> {
            exchanges.run();
            return true;
          });
    } catch (IOException e) {
      throw new QueryFailure(Failures.describe(e), e);
    }
  }

  /** Runs a reader's look at other files, whose time is not the kernel's to answer for. */
  public <T> T offTheClock(Supplier<T> lookup) {
    long before = System.nanoTime();
    try {
      return lookup.get();
    } finally {
      start += System.nanoTime() - before;
    }
  }

  private NetlinkSocket socket() {
    if (socket == null) {
      try {
        socket = source.open();
      } catch (IOException e) {
        throw new NetlinkUnavailableException(
            Problem.Kind.FAILED, "cannot open a socket: " + e.getMessage(), e);
      }
    }
    return socket;
  }

  private int receive(NetlinkSocket open, Duration left) throws IOException {
    int length =
        left.isNegative() || left.isZero()
            ? NetlinkSocket.TIMED_OUT
            : open.receive(buffer.array(), left);
    if (length < 0) {
      throw new QueryFailure(
          "the kernel did not finish its reply in " + timeLimit.toMillis() + " ms", null);
    }
    if (length > BUFFER_BYTES) {
      throw malformed("a datagram of " + length + " bytes was cut to " + BUFFER_BYTES);
    }
    return length;
  }

  /** Returns whether the reply is complete. */
  private boolean readDatagram(int length, Query query, Consumer<Attributes> reader) {
    int at = 0;
    while (at < length) {
      int left = length - at;
      if (left < Query.HEADER) {
        throw malformed("a message's header is cut off after " + left + " bytes");
      }
      long size = Integer.toUnsignedLong(buffer.getInt(at));
      if (size < Query.HEADER || size > left) {
        throw malformed("a message claims " + size + " bytes where " + left + " remain");
      }
      if (buffer.getInt(at + 8) == sequence && readMessage(at, (int) size, query, reader)) {
        return true;
      }
      at += Attributes.align((int) size);
    }
    return false;
  }

  private boolean readMessage(int at, int size, Query query, Consumer<Attributes> reader) {
    int type = Short.toUnsignedInt(buffer.getShort(at + 4));
    if (type == query.type()) {
      reader.accept(new Attributes(buffer, at + query.attributesOffset(), at + size));
      return !query.isDump();
    }
    if (type == NOOP) {
      return false;
    }
    if (type != ERROR && !(type == DONE && query.isDump())) {
      throw malformed("a message of type " + type + " answers a request of type " + query.type());
    }
    if (size < Query.HEADER + Integer.BYTES) {
      throw malformed("the last message has no status");
    }
    int status = buffer.getInt(at + Query.HEADER);
    if (status < -MAX_ERRNO) {
      throw malformed("the last message has the status " + status);
    }
    if (status < 0) {
      throw QueryFailure.refused(-status);
    }
    return type == DONE; // An error of 0 is an acknowledgement.
  }

  @Override
  public void close() {
    NetlinkSocket open = socket;
    socket = null;
    if (open != null) {
      open.close();
    }
  }
}
