package plain;

import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;

/** Uses the testkit with no optional dependency at all. */
public final class WithoutJunit {
  private WithoutJunit() {}

  public static void main(String[] args) {
    // Mocking and injection frameworks reflect on a class, which loads every type that it names.
    int methods =
        FakeHost.class.getDeclaredMethods().length
            + FakeHost.Builder.class.getDeclaredMethods().length;
    for (HostPreset preset : HostPreset.values()) {
      try (FakeHost fake = FakeHost.of(preset)) {
        if (methods == 0
            || fake.host().devices().isEmpty()
            || fake.host().counters().ports().isEmpty()) {
          throw new AssertionError("the preset " + preset + " shows no devices");
        }
      }
    }
  }
}
