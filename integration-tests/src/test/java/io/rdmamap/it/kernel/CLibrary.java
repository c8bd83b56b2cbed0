package io.rdmamap.it.kernel;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.internal.linux.Binding;
import io.rdmamap.internal.linux.NativeAccess;
import io.rdmamap.internal.linux.NativeMemory;
import io.rdmamap.internal.linux.SystemCallException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Calls rdma-core's libraries through the product's binding, so the tests run with no JNA too. */
final class CLibrary {
  private static final Binding BINDING = NativeAccess.binding();
  private static final int RTLD_NOW_GLOBAL = 0x102;

  CLibrary(String file) {
    try (NativeMemory name = zeros()) {
      name.bytes().put(file.getBytes(UTF_8));
      pointer("dlopen", name.address(), RTLD_NOW_GLOBAL);
    }
  }

  /** Calls a function that returns nothing. */
  void run(String function, long... arguments) {
    callAt(BINDING.function(function), arguments);
  }

  /** Calls a function that returns 0 for success. */
  void call(String function, long... arguments) {
    int status = (int) callAt(BINDING.function(function), arguments);
    checkState(status == 0, "%s returned %s", function, status);
  }

  /** Calls a function that returns null for failure. */
  long pointer(String function, long... arguments) {
    long address = callAt(BINDING.function(function), arguments);
    checkState(address != 0, "%s failed", function);
    return address;
  }

  static long callAt(long function, long... arguments) {
    return BINDING.call(function, Arrays.copyOf(arguments, Binding.ARGUMENTS));
  }

  /** Returns the eight bytes at an address. */
  static ByteBuffer at(long address) {
    return BINDING.view(address, Long.BYTES).order(ByteOrder.nativeOrder());
  }

  static String string(long address) {
    int length = (int) callAt(BINDING.function("strlen"), address);
    return UTF_8.decode(BINDING.view(address, length)).toString();
  }

  /** Returns enough memory for any structure. */
  static NativeMemory zeros() {
    try {
      return NativeMemory.allocate(0);
    } catch (SystemCallException e) {
      throw new UncheckedIOException(e);
    }
  }
}
