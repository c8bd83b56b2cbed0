package io.rdmamap.internal.linux;

import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodType.methodType;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Throwables;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;

/**
 * Calls through {@code java.lang.foreign} of JDK 22 and later. That is reached by reflection, once,
 * so that a jar built on JDK 17 has this class too.
 */
final class ForeignBinding implements Binding {
  static final int FIRST_JDK = 22;

  private static final long RTLD_DEFAULT = 0;

  /** Where the JDK saves errno, which on Linux is all the state that it can save. */
  private final ThreadLocal<ByteBuffer> callState =
      ThreadLocal.withInitial(
          () -> ByteBuffer.allocateDirect(Integer.BYTES).order(ByteOrder.nativeOrder()));

  private final MethodHandle downcall; // (long function, Buffer state, long... six) long
  private final MethodHandle view; // (long address, long bytes) ByteBuffer
  private final MethodHandle addressOf; // (Buffer direct) long
  private final long dlsym;

  ForeignBinding() throws ReflectiveOperationException {
    Class<?> segment = type("MemorySegment");
    Class<?> valueLayout = type("ValueLayout");
    Object pointer = valueLayout.getField("ADDRESS").get(null);
    if (!type("MemoryLayout").getMethod("byteSize").invoke(pointer).equals(8L)) {
      throw new UnsupportedOperationException("the processor is not a 64-bit one");
    }
    // Restricted methods check their caller's module, which this lookup makes ours.
    MethodHandles.Lookup ours = MethodHandles.lookup();
    MethodHandle ofAddress = ours.unreflect(segment.getMethod("ofAddress", long.class));
    MethodHandle ofBuffer = ours.unreflect(segment.getMethod("ofBuffer", Buffer.class));
    MethodHandle resize = ours.findVirtual(segment, "reinterpret", methodType(segment, long.class));
    MethodHandle asBuffer = ours.unreflect(segment.getMethod("asByteBuffer"));
    view = filterReturnValue(filterArguments(resize, 0, ofAddress), asBuffer);
    addressOf = filterReturnValue(ofBuffer, ours.unreflect(segment.getMethod("address")));

    Object linker = type("Linker").getMethod("nativeLinker").invoke(null);
    Object word = valueLayout.getField("JAVA_LONG").get(null);
    downcall = filterArguments(link(linker, word), 0, ofAddress, ofBuffer);

    Object libc = type("Linker").getMethod("defaultLookup").invoke(linker);
    var found =
        (Optional<?>) type("SymbolLookup").getMethod("find", String.class).invoke(libc, "dlsym");
    dlsym = (Long) segment.getMethod("address").invoke(found.orElseThrow());
  }

  /** Returns {@code linker.downcallHandle(six words to a word, options)}. */
  private static MethodHandle link(Object linker, Object word) throws ReflectiveOperationException {
    Class<?> layout = type("MemoryLayout");
    Object[] words = (Object[]) Array.newInstance(layout, ARGUMENTS);
    Arrays.fill(words, word);
    Class<?> descriptor = type("FunctionDescriptor");
    Object signature =
        descriptor.getMethod("of", layout, words.getClass()).invoke(null, word, words);

    Class<?> option = type("Linker$Option");
    Object[] options = (Object[]) Array.newInstance(option, 2);
    Object errno = new String[] {"errno"};
    options[0] = option.getMethod("captureCallState", String[].class).invoke(null, errno);
    // As open and ioctl need. On Linux the other functions get their integers the same way.
    options[1] = option.getMethod("firstVariadicArg", int.class).invoke(null, 2);
    return (MethodHandle)
        type("Linker")
            .getMethod("downcallHandle", descriptor, options.getClass())
            .invoke(linker, signature, options);
  }

  private static Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName("java.lang.foreign." + name);
  }

  /** The JDK's own lookup searches the C library alone, and would miss LD_PRELOAD. */
  @Override
  public long function(String name) {
    ByteBuffer text = ByteBuffer.allocateDirect(name.length() + 1).put(0, name.getBytes(US_ASCII));
    long function;
    try {
      long address = (long) addressOf.invokeExact((Buffer) text);
      function = call(dlsym, new long[] {RTLD_DEFAULT, address, 0, 0, 0, 0});
    } catch (Throwable e) {
      throw unchecked(e);
    } finally {
      Reference.reachabilityFence(text);
    }
    if (function == 0) {
      throw new UnsatisfiedLinkError("the process has no function " + name);
    }
    return function;
  }

  @Override
  public long call(long function, long[] a) {
    try {
      Buffer state = callState.get();
      return (long) downcall.invokeExact(function, state, a[0], a[1], a[2], a[3], a[4], a[5]);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public int errno() {
    return callState.get().getInt(0);
  }

  @Override
  public ByteBuffer view(long address, int bytes) {
    try {
      return (ByteBuffer) view.invokeExact(address, (long) bytes);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public int wordBytes() {
    return Long.BYTES;
  }

  private static AssertionError unchecked(Throwable e) {
    Throwables.throwIfUnchecked(e);
    return new AssertionError("these handles throw nothing checked", e);
  }

  @Override
  public String toString() {
    return "foreign functions";
  }
}
