package io.rdmamap.placement;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class EvenSpreadTest {
  @Test
  void isAsEvenAsTheBestOfAllAssignments() {
    Random random = new Random(7);
    for (int round = 0; round < 500; round++) {
      Map<Integer, List<Integer>> choices = new TreeMap<>();
      for (int item = random.nextInt(7); item >= 0; item--) {
        choices.put(item, random.ints(1 + random.nextInt(3), 0, 5).distinct().boxed().toList());
      }
      Map<Integer, Integer> placed = EvenSpread.of(choices, (item, place) -> false);

      choices.forEach((item, places) -> assertThat(places).contains(placed.get(item)));
      int best =
          Lists.cartesianProduct(List.copyOf(choices.values())).stream()
              .mapToInt(EvenSpreadTest::unevenness)
              .min()
              .orElseThrow();
      assertWithMessage("%s", choices).that(unevenness(placed.values())).isEqualTo(best);
    }
  }

  private static int unevenness(Collection<Integer> places) {
    return HashMultiset.create(places).entrySet().stream()
        .mapToInt(e -> e.getCount() * e.getCount())
        .sum();
  }
}
