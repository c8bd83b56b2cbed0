package io.rdmamap.internal.capture;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.device.RdmaException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RangesTest {
  private static Entry slots(int first, int count, String text) {
    return new Entry(Entry.Kind.FILE, "/t", Integer.toString(first), text, count);
  }

  private static CaptureWriter writer(Entry... entries) {
    return new CaptureWriter(List.of(), List.of(entries), Map.of());
  }

  @Test
  void foldsFourOrMoreNeighboursThatAreAlike() {
    List<Entry> table =
        IntStream.of(0, 1, 2, 3, 4, 5, 6, 8).mapToObj(i -> slots(i, 1, i < 3 ? "a" : "b")).toList();
    assertThat(Ranges.fold(table))
        .containsExactly(table.get(0), table.get(1), table.get(2), slots(3, 4, "b"), table.get(7))
        .inOrder();
  }

  @Test
  void rangesThatMaskingMadeAlikeAreWrittenAsOne() {
    assertThat(writer(slots(0, 1, "a"), slots(1, 4, "a"), slots(5, 5, "a")).text())
        .contains("\nfile /t/{0..9} \"a\"\n");
  }

  @Test
  void theLimitCountsEveryFileOfARange() {
    int half = Limits.MAX_ENTRIES / 2;
    writer(slots(0, half, "a"), slots(half, half - 1, "b")).checkLimits("c");
    CaptureWriter tooMany = writer(slots(0, half, "a"), slots(half, half + 1, "b"));
    assertThat(assertThrows(RdmaException.class, () -> tooMany.checkLimits("c")))
        .hasMessageThat()
        .contains("more than the limit");
  }
}
