package io.rdmamap.internal.linux;

import com.google.common.collect.ImmutableMap;
import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls through JNA. This is the only class that names it, as it may be absent. */
final class JnaBinding implements Binding {
  private interface Call {
    long apply(long a, long b, long c, long d, long e, long f);
  }

  /** The functions of inner loops, mapped directly, which costs a fraction of a general call. */
  private static final class Direct {
    static final ImmutableMap<String, Call> BY_NAME =
        ImmutableMap.<String, Call>builder()
            .put("calloc", Direct::calloc)
            .put("close", Direct::close)
            .put("free", Direct::free)
            .put("mmap", Direct::mmap)
            .put("mprotect", Direct::mprotect)
            .put("munmap", Direct::munmap)
            .put("socket", Direct::socket)
            .put("ioctl", Direct::ioctl)
            .put("poll", Direct::poll)
            .put("read", Direct::read)
            .put("recv", Direct::recv)
            .put("send", Direct::send)
            .put("write", Direct::write)
            .build();

    static native long calloc(long a, long b, long c, long d, long e, long f);

    static native long close(long a, long b, long c, long d, long e, long f);

    static native long free(long a, long b, long c, long d, long e, long f);

    static native long mmap(long a, long b, long c, long d, long e, long f);

    static native long mprotect(long a, long b, long c, long d, long e, long f);

    static native long munmap(long a, long b, long c, long d, long e, long f);

    static native long socket(long a, long b, long c, long d, long e, long f);

    static native long ioctl(long a, long b, long c, long d, long e, long f);

    static native long poll(long a, long b, long c, long d, long e, long f);

    static native long read(long a, long b, long c, long d, long e, long f);

    static native long recv(long a, long b, long c, long d, long e, long f);

    static native long send(long a, long b, long c, long d, long e, long f);

    static native long write(long a, long b, long c, long d, long e, long f);
  }

  /** Under this name JNA searches the process; under "libc.so.6" it would miss LD_PRELOAD. */
  private final NativeLibrary process = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME);

  private final Map<Long, Call> calls = new ConcurrentHashMap<>();

  JnaBinding() {
    if (Native.POINTER_SIZE == Long.BYTES) {
      Native.register(Direct.class, process);
      Direct.BY_NAME.forEach((name, call) -> calls.put(function(name), call));
    }
  }

  @Override
  public long function(String name) {
    return Pointer.nativeValue(process.getFunction(name));
  }

  @Override
  public long call(long function, long[] a) {
    return calls
        .computeIfAbsent(function, JnaBinding::general)
        .apply(a[0], a[1], a[2], a[3], a[4], a[5]);
  }

  private static Call general(long address) {
    Function target = Function.getFunction(new Pointer(address));
    if (Native.POINTER_SIZE == Long.BYTES) {
      return (a, b, c, d, e, f) -> target.invokeLong(new Object[] {a, b, c, d, e, f});
    }
    return (a, b, c, d, e, f) ->
        target.invokeInt(new Object[] {(int) a, (int) b, (int) c, (int) d, (int) e, (int) f});
  }

  @Override
  public int errno() {
    return Native.getLastError();
  }

  @Override
  public ByteBuffer view(long address, int bytes) {
    return new Pointer(address).getByteBuffer(0, bytes);
  }

  @Override
  public int wordBytes() {
    return Native.POINTER_SIZE;
  }

  @Override
  public String toString() {
    return "JNA";
  }
}
