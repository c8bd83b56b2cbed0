package io.rdmamap.json.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Calls the few package-private methods that shipping a value needs. Their packages are open to
 * this module alone, so that no factory has to be public, and frozen, merely for JSON's sake.
 */
final class Hidden {
  private Hidden() {}

  /** Calls a static method. */
  static Object create(Class<?> owner, String name, Object... arguments) {
    return requireNonNull(call(owner, null, name, arguments));
  }

  /** Calls the method that {@code owner} declares with this name and number of parameters. */
  static @Nullable Object call(
      Class<?> owner, @Nullable Object target, String name, Object... arguments) {
    for (Method method : owner.getDeclaredMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        try {
          method.setAccessible(true);
          return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
          Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
          throw new IllegalStateException(e);
        } catch (IllegalAccessException e) {
          throw new IllegalStateException(e);
        }
      }
    }
    throw new IllegalStateException(
        owner.getName() + " has no method " + name + ": use one version of all rdmamap's jars");
  }

  /** Calls an accessor that never returns null. */
  static Object get(Class<?> owner, Object target, String name) {
    return requireNonNull(call(owner, target, name));
  }
}
