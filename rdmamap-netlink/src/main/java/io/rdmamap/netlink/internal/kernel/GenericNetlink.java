package io.rdmamap.netlink.internal.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.internal.linux.NativeAccess;
import io.rdmamap.netlink.internal.message.Attributes;
import io.rdmamap.netlink.internal.message.Conversation;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.netlink.internal.message.NetlinkUnavailableException;
import io.rdmamap.netlink.internal.message.Query;
import io.rdmamap.netlink.internal.message.QueryFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A conversation with the families of generic netlink, which it looks up once. Not thread-safe. */
final class GenericNetlink implements AutoCloseable {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(10);
  private static final int CONTROLLER = 0x10;
  private static final byte GET_FAMILY = 3;
  private static final int FAMILY_ID = 1;
  private static final int FAMILY_NAME = 2;

  private final NetlinkSource sockets;
  private final Map<String, Integer> families = new HashMap<>();
  private @Nullable Conversation conversation;

  GenericNetlink(NetlinkSource sockets) {
    this.sockets = sockets;
  }

  static byte[] header(byte command) {
    return new byte[] {command, 1, 0, 0};
  }

  static byte[] string(String text) {
    return (text + "\0").getBytes(UTF_8);
  }

  int family(String name) {
    try {
      return families.computeIfAbsent(
          name,
          unused ->
              one(
                  Query.single(CONTROLLER, header(GET_FAMILY)).with(FAMILY_NAME, string(name)),
                  reply ->
                      (int)
                          reply
                              .indexed()
                              .require(FAMILY_ID, "the family has no ID")
                              .struct(2)
                              .getChar(0)));
    } catch (QueryFailure e) {
      throw e.errno() != Errno.ENOENT
          ? e
          : new RdmaException(
              Problem.Kind.UNSUPPORTED, "this kernel has no netlink family " + name, e);
    }
  }

  <T> T one(Query query, Function<Attributes, T> decoder) {
    return all(query, decoder).get(0);
  }

  <T> List<T> all(Query query, Function<Attributes, T> decoder) {
    if (conversation == null) {
      conversation = new Conversation(sockets, TIME_LIMIT);
    }
    List<T> decoded = new ArrayList<>();
    try {
      conversation.exchange(query, reply -> decoded.add(decoder.apply(reply)));
    } catch (NetlinkUnavailableException | NativeAccess.Unavailable e) {
      throw new RdmaException(
          Problem.Kind.UNSUPPORTED,
          "no netlink socket can be opened: " + Throwables.getRootCause(e).getMessage(),
          e);
    }
    return decoded;
  }

  @Override
  public void close() {
    if (conversation != null) {
      conversation.close();
    }
  }
}
