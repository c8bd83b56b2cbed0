package io.rdmamap.internal.linux;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * An open device node or socket, with the native memory through which its calls pass their data. No
 * call but {@link #awaitAny} waits for data. One thread uses it at a time.
 */
public final class Descriptor implements AutoCloseable {
  /** What {@link #read} returns when there is nothing to read. */
  public static final int NOTHING = -1;

  static final int NONBLOCK_CLOEXEC = 0x800 | 0x80000;

  private static final int O_RDONLY = 0;
  private static final int O_RDWR = 2;
  private static final short POLLIN = 1;
  private static final int POLLFD_BYTES = 8;
  private static final int REVENTS = 6;

  private final int fd;
  private NativeMemory memory;
  private boolean closed;

  private Descriptor(int fd, NativeMemory memory) {
    this.fd = fd;
    this.memory = memory;
  }

  /** Opens a device node to read and write, by its path in this process. */
  public static Descriptor open(String path) throws SystemCallException {
    return open(path, O_RDWR);
  }

  /** Opens a file to read, through the C library, where a preloaded simulator can step in. */
  public static Descriptor openToRead(String path) throws SystemCallException {
    return open(path, O_RDONLY);
  }

  private static Descriptor open(String path, int access) throws SystemCallException {
    checkArgument(path.indexOf('\0') < 0, "a path has no NUL");
    byte[] name = path.getBytes(UTF_8);
    var memory = NativeMemory.allocate(name.length);
    memory.bytes().put(0, name);
    return create(memory, Libc.OPEN, memory.address(), access | NONBLOCK_CLOEXEC);
  }

  static Descriptor socket(int family, int type, int protocol) throws SystemCallException {
    return create(NativeMemory.allocate(0), Libc.SOCKET, family, type | NONBLOCK_CLOEXEC, protocol);
  }

  static Descriptor create(NativeMemory memory, Libc function, long... arguments)
      throws SystemCallException {
    try {
      return new Descriptor(function.call(arguments), memory);
    } catch (SystemCallException e) {
      memory.close();
      throw e;
    }
  }

  /**
   * Reads into the start of the buffer, and returns the count or {@link #NOTHING}. After ENOSPC the
   * buffer holds what the kernel wrote all the same, which on a umad node tells the size needed.
   */
  public int read(byte[] buffer) throws SystemCallException {
    return read(Libc.READ, buffer, 0);
  }

  /**
   * As {@link #read(byte[])}. With MSG_TRUNC, {@code recv}'s count may exceed the buffer's size.
   */
  int read(Libc function, byte[] buffer, int flags) throws SystemCallException {
    long address = room(buffer.length);
    try {
      int count = function.call(fd, address, buffer.length, flags);
      memory.bytes().get(0, buffer, 0, Math.min(count, buffer.length));
      return count;
    } catch (SystemCallException e) {
      if (e.errno() == Errno.EAGAIN) {
        return NOTHING;
      } else if (e.errno() == Errno.ENOSPC) {
        memory.bytes().get(0, buffer);
      }
      throw e;
    }
  }

  /** Writes the start of the data in one call, and returns how many bytes were taken. */
  public int write(byte[] data, int length) throws SystemCallException {
    Objects.checkFromIndexSize(0, length, data.length);
    return Libc.WRITE.call(fd, copyIn(data, length), length);
  }

  /**
   * Runs an ioctl whose argument is a structure, which it updates. An empty one is a null pointer.
   *
   * @param request an unsigned 32-bit number
   */
  public int ioctl(int request, byte[] argument) throws SystemCallException {
    long address = copyIn(argument, argument.length);
    int result =
        Libc.IOCTL.call(fd, Integer.toUnsignedLong(request), argument.length == 0 ? 0 : address);
    memory.bytes().get(0, argument);
    return result;
  }

  /**
   * Waits until any of these is readable, and returns those that are; none if the time ran out. It
   * uses the memory of the first.
   */
  public static List<Descriptor> awaitAny(List<Descriptor> watched, Duration timeout)
      throws SystemCallException {
    long address = watched.get(0).room(watched.size() * POLLFD_BYTES);
    ByteBuffer entries = watched.get(0).memory.bytes();
    long start = System.nanoTime();
    long limit = Math.max(0, NANOSECONDS.convert(timeout));
    long left = limit;
    do {
      entries.clear();
      for (Descriptor each : watched) {
        entries.putInt(each.fd()).putShort(POLLIN).putShort((short) 0);
      }
      // Rounded up, so that the last fraction of a millisecond is not spent spinning.
      long millis = Math.min(-Math.floorDiv(-left, 1_000_000), Integer.MAX_VALUE);
      int ready = Libc.POLL.attempt(address, watched.size(), millis);
      if (ready > 0) {
        return IntStream.range(0, watched.size())
            .filter(i -> entries.getShort(i * POLLFD_BYTES + REVENTS) != 0)
            .mapToObj(watched::get)
            .toList();
      } else if (ready < 0 && ready != -Errno.EINTR) {
        throw new SystemCallException(-ready);
      }
      left = limit - (System.nanoTime() - start);
    } while (left > 0);
    return List.of();
  }

  int fd() {
    checkState(!closed, "the descriptor is closed");
    return fd;
  }

  /** Returns the address of a copy of the data, which lasts until the next call. */
  long copyIn(byte[] data, int length) throws SystemCallException {
    long address = room(length);
    memory.bytes().put(0, data, 0, length);
    return address;
  }

  private long room(int bytes) throws SystemCallException {
    checkState(!closed, "the descriptor is closed");
    if (bytes > memory.bytes().capacity()) {
      var larger = NativeMemory.allocate(bytes);
      memory.close();
      memory = larger;
    }
    return memory.address();
  }

  /** Closes it, once. On a umad node this waits for any command that the adapter is running. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      memory.close();
      Libc.CLOSE.invoke(fd);
    }
  }
}
