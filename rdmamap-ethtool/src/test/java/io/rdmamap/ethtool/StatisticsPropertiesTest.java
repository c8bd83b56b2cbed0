package io.rdmamap.ethtool;

import static com.google.common.truth.Truth.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class StatisticsPropertiesTest {
  @Provide
  Arbitrary<List<Statistic>> statistics() {
    var prefix = Arbitraries.of("", "", "[3]: ", "0: ", "0_1: ", "2 [XDP]: ", "port.", "Rx Queue ");
    var word = Arbitraries.strings().withChars("abrtx_.-019").ofMaxLength(18).map(s -> "r" + s);
    return Combinators.combine(prefix, word, Arbitraries.longs())
        .as((p, w, value) -> new Statistic(p + w, value))
        .list()
        .ofMinSize(1)
        .ofMaxSize(30);
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.of(
            ":",
            ": ",
            " ",
            "\t",
            "\n",
            "\r",
            ">",
            "#",
            "-",
            "7",
            "99999999999",
            "a_b",
            "\u001b[",
            "m",
            "\0",
            "\ufeff",
            "     ",
            "<-")
        .list()
        .ofMaxSize(25)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1", tries = 500)
  void howeverItIsSavedEveryStatisticComesBackInOrder(
      @ForAll("statistics") List<Statistic> entries, @ForAll long style) {
    var random = new Random(style);
    String newline = pick(random, "\n", "\r\n", "\r");
    var text = new StringBuilder(pick(random, "", "\ufeff"));
    text.append(pick(random, "", "me@node:~$ ethtool -S eth0" + newline));
    text.append(pick(random, "", "NIC statistics:" + newline));
    for (Statistic entry : entries) {
      text.append(pick(random, "", "     ", "\t", "17:     "))
          .append(entry.name())
          .append(pick(random, ": ", ":\t", "    : "))
          .append(Long.toUnsignedString(entry.unsignedValue()))
          .append(pick(random, "", " ", newline, newline + "--"))
          .append(newline);
    }
    byte[] saved =
        text.toString().getBytes(Charset.forName(pick(random, "UTF-8", "UTF-16LE", "UTF-16BE")));
    assertThat(Statistics.read(new ByteArrayInputStream(saved), "saved"))
        .isEqualTo(Statistics.of(entries));
  }

  @Property(seed = "2", tries = 2000)
  void noiseAboveAndBelowCostsNoStatistic(
      @ForAll("noise") String above,
      @ForAll("statistics") List<Statistic> entries,
      @ForAll("noise") String below) {
    var parsed = Statistics.parse(above + "\n" + Statistics.of(entries).toText() + below);
    assertThat(parsed.entries()).containsAtLeastElementsIn(entries).inOrder();
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
