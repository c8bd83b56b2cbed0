package io.rdmamap.internal.linux;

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
  /** Under this name JNA searches the process; under "libc.so.6" it would miss LD_PRELOAD. */
  private final NativeLibrary process = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME);

  private final Map<Long, Function> functions = new ConcurrentHashMap<>();

  @Override
  public long function(String name) {
    return Pointer.nativeValue(process.getFunction(name));
  }

  @Override
  public long call(long function, long[] arguments) {
    Function target = functions.computeIfAbsent(function, at -> Function.getFunction(pointer(at)));
    boolean wide = wordBytes() == Long.BYTES;
    Object[] words = new Object[arguments.length];
    for (int i = 0; i < words.length; i++) {
      words[i] = wide ? (Object) arguments[i] : (Object) (int) arguments[i];
    }
    return wide ? target.invokeLong(words) : target.invokeInt(words);
  }

  @Override
  public int errno() {
    return Native.getLastError();
  }

  @Override
  public ByteBuffer view(long address, int bytes) {
    return pointer(address).getByteBuffer(0, bytes);
  }

  @Override
  public int wordBytes() {
    return Native.POINTER_SIZE;
  }

  private static Pointer pointer(long address) {
    return new Pointer(address);
  }

  @Override
  public String toString() {
    return "JNA";
  }
}
